"""Combat: opponents, turns, stances, attacks and manoeuvres."""

from ledger.systems.caerbannog.combat import attacks, manoeuvres, opponents, stances, turns

__all__ = ["attacks", "manoeuvres", "opponents", "stances", "turns"]
