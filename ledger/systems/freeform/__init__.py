"""Named counters and XP, for any game that has no system of its own here."""

from ledger.systems.freeform import counters, creation, experience
from ledger.systems.freeform.state import rules

__all__ = ["counters", "creation", "experience", "rules"]
