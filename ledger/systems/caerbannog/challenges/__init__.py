"""Challenges: their terms, their rounds, how they end, and the tokens that bend them."""

from ledger.systems.caerbannog.challenges import complications, endings, rounds, simplifications, starting

__all__ = ["complications", "endings", "rounds", "simplifications", "starting"]
