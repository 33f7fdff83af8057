"""The sentences that take more than filling in a phrase."""

from ledger.core.messages import Event
from ledger.systems.caerbannog.crises import CrisisTested
from ledger.systems.caerbannog.damage import DamageTaken
from ledger.systems.caerbannog.healing import CrisisEnded, Healed
from ledger.systems.caerbannog.progress import ProgressAwarded
from ledger.systems.caerbannog.skill_tests import OpposedTestSettled, TestRolled, kept_and_dropped
from projections.presentation import Narrators
from projections.words import Speaker, added_up

narrators = Narrators()

_RESULTS = {True: "passed", False: "failed", None: None}


def is_notable(event: Event) -> bool:
    return isinstance(event, TestRolled) and event.critical is not None


@narrators.add
def tell_test(speaker: Speaker, event: TestRolled) -> str:
    kept, dropped = kept_and_dropped(event.dice, event.drop)
    extras = () if event.critical == "failure" else (event.critical_die, event.perk_die, event.bonus)
    total = added_up([*kept, *(extra for extra in extras if extra)])
    return speaker.tell(event, sum=total, dropped=dropped, result=_RESULTS[event.passed])


@narrators.add
def tell_opposed_test(speaker: Speaker, event: OpposedTestSettled) -> str:
    return speaker.tell(event, margin=event.margin or None)


@narrators.add
def tell_damage(speaker: Speaker, event: DamageTaken) -> str:
    return speaker.tell(event, overflow=event.overflow or None)


@narrators.add
def tell_healing(speaker: Speaker, event: Healed) -> str:
    return speaker.tell(event, cost=event.cost or None)


@narrators.add
def tell_crisis_test(speaker: Speaker, event: CrisisTested) -> str:
    return speaker.tell(event, result=_RESULTS[event.passed])


@narrators.add
def tell_crisis_end(speaker: Speaker, event: CrisisEnded) -> str:
    return speaker.tell(event, still="unconscious" if event.outcome == "unconscious" else None)


@narrators.add
def tell_progress(speaker: Speaker, event: ProgressAwarded) -> str:
    return speaker.tell(event, who=speaker.name_of(event.character) if event.character else speaker.say("the_party"))
