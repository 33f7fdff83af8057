"""What the Caerbannog demo's table does by habit. It answers the dice, whichever way they fall."""

from typing import Any

from api.demo.stage import Stage
from ledger.systems.caerbannog.advancement import unspent
from ledger.systems.caerbannog.character import Character
from ledger.systems.caerbannog.skills import SKILLS

_ATTACK_OF_TIER = {"minion": 4, "mob": 5, "bob": 6, "mini_boss": 8}
_ABILITIES = ("Second wind", "Keen eye", "Steady hand")
_TRAITS = ("Road-hardened", "Salt-sworn")


class Scenes:
    def __init__(self, stage: Stage) -> None:
        self._stage, self.give = stage, stage.give

    def note(self, text: str, *characters: str) -> None:
        self.give("note", text=text, characters=list(characters))

    def test(self, character: str, skill: str, difficulty: int, **extras: Any) -> None:
        self.give("test", character=character, skill=skill, difficulty=difficulty, **extras)

    def all_test(self, skill: str, difficulty: int) -> None:
        for member in self._party():
            self.test(member.id, skill, difficulty)

    def contest(self, initiator: str, skill: str, opponent: str, defence: str) -> None:
        self.give(
            "opposed_test",
            initiator={"character": initiator, "skill": skill},
            opponent={"character": opponent, "skill": defence},
        )

    def spend(self, character: str, resource: str, amount: int, on: str) -> None:
        self.give("spend", character=character, resource=resource, amount=amount, comment=on)

    def progress(self, *reasons: str) -> None:
        for reason in reasons:
            self.give("award_progress", reason=reason)

    def deed(self, character: str, *reasons: str) -> None:
        for reason in reasons:
            self.give("award_progress", reason=reason, character=character)

    def suffer(self, character: str, effect: str, strength: int, source: str) -> None:
        self.give("apply_condition", character=character, condition=effect, strength=strength, source=source)
        while effect in self._sheet(character).effects:
            self.give("resist_condition", character=character, condition=effect)

    def fight(self, foe: str, tier: str, foes: int) -> None:
        for _ in range(2):
            for member in self._party():
                self.give("test", character=member.id, skill=max(("melee", "ranged"), key=member.level))
            for _ in range(foes):
                target = max(self._party(), key=lambda member: member.health.endurance.current)
                block = self.give("test", character=target.id, skill="block").events[0]["successes"]
                if (margin := _ATTACK_OF_TIER[tier] - block) > 0:
                    self.give("damage", character=target.id, kind="physical", amount=margin, comment=foe)
        self.progress("long_fight", "fight_won")
        self._patch_up()

    def rest(self) -> None:
        self.give("rest")
        for member in self._party():
            earned = unspent(member)
            if earned["skill"]:
                weak = [skill for skill in SKILLS if member.level(skill) < 2]
                self.give("advance", character=member.id, skill=self._stage.random.choice(weak))
            if earned["ability"]:
                self.give("advance", character=member.id, ability=_ABILITIES[member.advanced["ability"]])
            if earned["trait"]:
                self.give("advance", character=member.id, trait=_TRAITS[member.advanced["trait"]])

    def _patch_up(self) -> None:
        for member in self._party():
            missing, vitality = member.health.endurance.missing, member.health.vitality.current
            if member.crisis:
                self.give("heal", character=member.id, pool="endurance", amount=3, regenerate=True, comment="A potion")
            elif missing > 4 and vitality and self._sheet("lucja").status == "active":
                self.give("treat", character=member.id, target="endurance", healer={"character": "lucja"})
            elif missing and vitality and member.strained_at is not None:
                self.give("breather", character=member.id, endurance=min(missing, vitality))

    def _party(self) -> list[Character]:
        return self._stage.state.party()

    def _sheet(self, character: str) -> Character:
        sheet: Character = self._stage.state.character(character)
        return sheet
