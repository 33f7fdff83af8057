"""The sentences that take more than filling in a phrase."""

from ledger.core.messages import Event
from ledger.systems.planefate.advancement import FateSkillRaised
from ledger.systems.planefate.aspects import AspectGained
from ledger.systems.planefate.character import ATTRIBUTES
from ledger.systems.planefate.conflicts import ConflictSettled, DefeatTaken
from ledger.systems.planefate.contests import SuccessContested
from ledger.systems.planefate.convictions import CharacterDescribed
from ledger.systems.planefate.fate_points import AspectInvoked, Refreshed
from ledger.systems.planefate.fudge import LADDER
from ledger.systems.planefate.skill_tests import FateTestRolled
from projections.presentation import Narrators
from projections.words import Speaker

narrators = Narrators()

_RESULTS = {True: "passed", False: "failed", None: None}
_FACES = {-1: "−", 0: "0", 1: "+"}


def is_notable(event: Event) -> bool:
    """The best roll that the dice allow, or the worst."""
    return isinstance(event, FateTestRolled) and abs(sum(event.kept)) == len(event.kept)


@narrators.add
def tell_test(speaker: Speaker, event: FateTestRolled) -> str:
    return speaker.tell(
        event,
        tested=_tested(speaker, event.skill or event.attribute or ""),
        faces=" ".join(_FACES[face] for face in event.dice),
        counted=" ".join(_FACES[face] for face in event.kept) if event.drop else None,
        rung=str(event.total) if event.total in LADDER else None,
        result=_RESULTS[event.passed],
    )


@narrators.add
def tell_conflict(speaker: Speaker, event: ConflictSettled) -> str:
    return speaker.tell(event) if event.winner else speaker.say("tie")


@narrators.add
def tell_defeat(speaker: Speaker, event: DefeatTaken) -> str:
    return speaker.tell(event, penalised=event.penalised and _tested(speaker, event.penalised))


@narrators.add
def tell_contest(speaker: Speaker, event: SuccessContested) -> str:
    return speaker.tell(event) if event.cancelled else speaker.say("success_stands", opponent=event.opponent)


@narrators.add
def tell_invocation(speaker: Speaker, event: AspectInvoked) -> str:
    return speaker.say("compelled", **vars(event)) if event.effect == "compel" else speaker.tell(event)


@narrators.add
def tell_aspect(speaker: Speaker, event: AspectGained) -> str:
    return speaker.tell(event) if event.character else speaker.say("scene_aspect", aspect=event.aspect)


@narrators.add
def tell_refresh(speaker: Speaker, event: Refreshed) -> str:
    return speaker.tell(event) if event.character else speaker.say("scene_refreshed")


@narrators.add
def tell_description(speaker: Speaker, event: CharacterDescribed) -> str:
    return speaker.tell(event, parts=sorted(event.changes))


@narrators.add
def tell_skill(speaker: Speaker, event: FateSkillRaised) -> str:
    return speaker.tell(event, skill=_tested(speaker, event.skill))


def _tested(speaker: Speaker, name: str) -> str:
    group = (
        "attributes" if name in ATTRIBUTES else "professions" if name in speaker.words.terms["professions"] else None
    )
    return speaker.term(group or "skills", name)
