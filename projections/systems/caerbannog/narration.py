"""The sentences that take more than filling in a phrase."""

from ledger.core.messages import Event
from ledger.systems.caerbannog.challenges.endings import ChallengeEnded
from ledger.systems.caerbannog.challenges.starting import SideChanged
from ledger.systems.caerbannog.combat.attacks import AttackSettled
from ledger.systems.caerbannog.combat.manoeuvres import ManoeuvreSettled
from ledger.systems.caerbannog.combat.stances import ActionTaken, Hid
from ledger.systems.caerbannog.combat.turns import CombatEnded
from ledger.systems.caerbannog.crises import CrisisTested
from ledger.systems.caerbannog.damage import DamageTaken, PoolDepleted
from ledger.systems.caerbannog.equipment.inventory import ItemEquipped, ItemGained, ItemLost, ItemStowed
from ledger.systems.caerbannog.hazards import WentWithoutAir
from ledger.systems.caerbannog.healing import CrisisEnded, Healed
from ledger.systems.caerbannog.progress import ProgressAwarded
from ledger.systems.caerbannog.rolling import TestRolled
from ledger.systems.caerbannog.scoring import kept_and_dropped
from ledger.systems.caerbannog.skill_tests import FixedScoreUsed, OpposedTestSettled
from projections.presentation import Narrators
from projections.words import Speaker, added_up

narrators = Narrators()

_RESULTS = {True: "passed", False: "failed", None: None}


def is_notable(event: Event) -> bool:
    return isinstance(event, TestRolled) and event.critical is not None


@narrators.add
def tell_test(speaker: Speaker, event: TestRolled) -> str:
    kept, dropped = kept_and_dropped(event.dice, event.drop)
    added = () if event.critical == "failure" else (event.critical_die, event.perk_die, event.bonus)
    extras = (-(event.scar_die or 0), *added)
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


@narrators.add
def tell_fixed_score(speaker: Speaker, event: FixedScoreUsed) -> str:
    return speaker.tell(event, result=_RESULTS[event.passed])


@narrators.add
def tell_depletion(speaker: Speaker, event: PoolDepleted) -> str:
    return speaker.tell(event, status="depleted" if event.injury else "dying")


@narrators.add
def tell_attack(speaker: Speaker, event: AttackSettled) -> str:
    result = speaker.say("attack.hit" if event.margin else "attack.miss", margin=event.margin)
    return speaker.tell(event, result=result, armour=speaker.say("attack.armour") if event.armour_held else None)


@narrators.add
def tell_manoeuvre(speaker: Speaker, event: ManoeuvreSettled) -> str:
    result = speaker.say("manoeuvre.works" if event.margin else "manoeuvre.fails", margin=event.margin)
    return speaker.tell(event, result=result)


@narrators.add
def tell_combat_end(speaker: Speaker, event: CombatEnded) -> str:
    return speaker.tell(event, outcome="won" if event.won else "not_won")


@narrators.add
def tell_action(speaker: Speaker, event: ActionTaken) -> str:
    return speaker.tell(event, outcome="worked" if event.succeeded else "in_vain")


@narrators.add
def tell_hiding(speaker: Speaker, event: Hid) -> str:
    return speaker.tell(event) if event.strength else speaker.say("fails_to_hide", character=event.character)


@narrators.add
def tell_item_gained(speaker: Speaker, event: ItemGained) -> str:
    item = event.details
    return speaker.tell(
        event,
        name=item.name or speaker.term("items", item.base or event.item),
        quantity=item.quantity if item.quantity > 1 else None,
        quality=item.quality if item.quality != "average" else None,
    )


@narrators.add
def tell_item_lost(speaker: Speaker, event: ItemLost) -> str:
    return speaker.tell(event, quantity=event.quantity if event.quantity > 1 else None)


@narrators.add
def tell_equipping(speaker: Speaker, event: ItemEquipped) -> str:
    return speaker.tell(event) if event.equipped else speaker.say("unequips", **vars(event))


@narrators.add
def tell_stowing(speaker: Speaker, event: ItemStowed) -> str:
    return speaker.tell(event) if event.stowed else speaker.say("takes_up", **vars(event))


@narrators.add
def tell_side(speaker: Speaker, event: SideChanged) -> str:
    return speaker.tell(event) if event.side else speaker.say("withdraws", character=event.character)


@narrators.add
def tell_challenge_end(speaker: Speaker, event: ChallengeEnded) -> str:
    return speaker.tell(event, party_damage=event.party_damage or None, enemy_damage=event.enemy_damage or None)


@narrators.add
def tell_lack_of_air(speaker: Speaker, event: WentWithoutAir) -> str:
    return speaker.tell(event, held=event.held or None)
