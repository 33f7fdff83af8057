"""What can go wrong in storage, whichever database it is."""


class CannotOpen(Exception):
    """Its text is one line for whoever started the program, with no password in it."""


class Unavailable(Exception):
    """The database did not answer. If this was a write, it may or may not have been stored."""


class Unreachable(Unavailable):
    """No connection could be had, so nothing was sent."""


class CannotWrite(Unavailable):
    """The storage is full or read-only. Reading still works."""


class AlreadyTaken(Exception):
    """Another writer stored a row under the same key first."""


class RecordDamaged(Exception):
    """A stored entry is missing or cannot be folded."""


class WouldBlock(BaseException):
    """A call on the event loop has come to something that may wait or take long. No `except Exception` must stop it."""
