"""Who is fit to act. Both rules are soft."""

from ledger.systems.caerbannog.character import Character
from ledger.systems.caerbannog.state import Game


def require_awake(game: Game, character: Character) -> None:
    """The dying are awake for their one last test."""
    if character.status not in ("active", "dying"):
        game.object_to("not_active", character=character.id, status=character.status)


def require_action(game: Game, character: Character) -> None:
    """For an attack, a manoeuvre, help or first aid."""
    require_awake(game, character)
    if held := character.variant_held("dazed"):
        game.object_to("no_action", character=character.id, condition=held)
