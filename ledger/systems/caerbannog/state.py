"""What a Caerbannog campaign keeps besides its characters, and the registry that the chapters fill."""

from typing import Literal

from pydantic import Field

from ledger.core.decision import Decision
from ledger.core.messages import Input, Model
from ledger.core.state import Campaign
from ledger.core.system import System
from ledger.systems.caerbannog.character import Character


class CaerbannogSettings(Input):
    health: Literal["agony"] = Field("agony", description="The edition of the Health chapter.")
    rest_healing: Literal["full", "from_vitality"] = Field(
        "full", description="Whether a Rest refills Endurance and Determination free, or heals them from Vitality."
    )
    individual_progress: Literal["pooled", "own"] = Field(
        "pooled", description="Whose individual progress points count towards a character's XP."
    )
    advancement: Literal["progress", "sessions"] = Field(
        "progress", description="XP from progress points at a Rest, or 5 XP at the end of each game session."
    )
    hidden_health: bool = Field(False, description="Only the game master sees health.")
    track_time: bool = Field(False, description="Enforce the rules that need a game clock.")


class World(Model):
    progress: int = 0
    rests: int = 0
    rested_at: int | None = None


State = Campaign[Character, World, CaerbannogSettings]
Game = Decision[Character, World, CaerbannogSettings]

rules = System("caerbannog", Character, World, CaerbannogSettings)
