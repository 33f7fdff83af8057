"""Caerbannog, a module for each chapter. Each reads: events, how they evolve the state, commands, decisions."""

from ledger.systems.caerbannog import (
    adjusting,
    advancement,
    conditions,
    creation,
    crises,
    damage,
    healing,
    progress,
    resources,
    rest,
    skill_tests,
    social,
    treatment,
)
from ledger.systems.caerbannog.state import rules

__all__ = [
    "adjusting",
    "advancement",
    "conditions",
    "creation",
    "crises",
    "damage",
    "healing",
    "progress",
    "resources",
    "rest",
    "rules",
    "skill_tests",
    "social",
    "treatment",
]
