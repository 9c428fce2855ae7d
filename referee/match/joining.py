"""Takes up a game that was begun without the referee."""

from collections.abc import Mapping

from referee.errors import InputError
from referee.game import Move
from referee.match.match import Match
from referee.messages import message
from referee.spelling import choose
from referee.verbs import Verb


def join(match: Match, top: str, hands: Mapping[str, int], pile: int, turn: str, clockwise: bool) -> None:
    """From what lies on the table now. `pile` is the size of the discard pile; the rest is to be drawn."""
    match.require("dealing")
    game = match.now.game
    if not game.has_starter:
        raise InputError(f"{game.title} cannot be joined half-way. Deal a new game.")
    turn = choose(turn, game.players, "player")
    if {*hands} != {*game.players} or min(*hands.values(), pile) < 1:
        raise InputError("Give a count of at least one card for each player, and for the discard pile.")
    if (cards := sum(hands.values()) + pile) > (deck := game.card_total()):
        raise InputError(
            message("join.too-many", "That is {n} cards, and the deck has {m}. Count again.", n=cards, m=deck)
        )
    # The hands that have shrunk come first, as the others get their cards from those.
    gains = {player: hands[player] - game.holds(player) for player in game.players}
    told = [Move(it, Verb.HAS, count=hands[it]) for it in sorted(gains, key=gains.__getitem__) if gains[it]]
    told.append(Move(turn, Verb.COUNTS_PILE, count=pile))
    told.append(Move(turn, Verb.REVERSES if game.changes_direction and not clockwise else Verb.IS_NEXT))
    match.start(top)
    with match.one_tap():
        for move in told:
            match.enter(move)
