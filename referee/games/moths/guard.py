"""What a caught player has to do at the table."""

from referee.game import Chore, ChoreKind, Game
from referee.messages import joined, message


def pick_up(game: Game, player: str, cards: int) -> Chore:
    if 0 < cards < len(game.discard):
        says = message(
            "moths.pick-up-some",
            "{player}, pick up the card that you tried to lose, and from the top of the discard pile: {n}.",
            player=player,
            n=cards,
        )
    elif cards > 1:
        says = message(
            "moths.pick-up-pile",
            "{player}, pick up the discard pile ({n} cards) and the card that you tried to lose.",
            player=player,
            n=cards,
        )
    elif cards:
        says = message(
            "moths.pick-up-one",
            "{player}, pick up the discard pile (1 card) and the card that you tried to lose.",
            player=player,
        )
    else:
        says = message(
            "moths.pick-up-card", "{player}, pick up the card that you tried to lose.", player=player
        )
    if game.guard in game.players:
        says = joined(says, message("moths.new-guard", "You are the guard now: take the tablet."))
    return Chore(ChoreKind.PICK_UP if cards else ChoreKind.PUT_BACK, player, says, tuple(game.discard))
