"""The commands and events of every system. Each module reads: events, evolving, commands, deciding."""

from ledger.core.shared import campaign, cast, corrections, imports, notes, rolls, sessions

__all__ = ["campaign", "cast", "corrections", "imports", "notes", "rolls", "sessions"]
