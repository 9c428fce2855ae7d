"""What became of each suspicion, once the game is over."""

from referee.match.alerts import Alert, AlertKind
from referee.match.counting import GIVEN_BACK, Meaning, counted
from referee.match.entries import Accused, Answer
from referee.match.history import History
from referee.rules.registry import new_game
from referee.verbs import Verb

SAME_CHEAT_WITHIN = 15.0
"""Seconds between a suspicion and an accusation that are about the same card."""
LAST_CHEAT_WITHIN = 60.0
"""The same for the player's last suspicion, as a guard may think it over."""
NO_CHEAT = (Meaning.ALL_THERE, Meaning.OLDER)


def caught(now: History) -> list[Alert]:
    """The suspicions and accusations that ended in a catch."""
    return [it for it in now.suspicions if now.answer_to(it.id) == Answer.CAUGHT]


def got_away(now: History) -> list[Alert]:
    """The suspicions that nobody settled, and that no count disproves."""
    unsettled = [it for it in now.suspicions if it.is_suspicion and not _settled(now, it)]
    for player, step, vanished in _counts_shown(now):
        before = [it for it in unsettled if it.player == player and (step is None or _came_before(it, step))]
        unsettled = [it for it in unsettled if it not in before[vanished:]]
    return unsettled


def was_a_cheat(now: History, alert: Alert) -> bool | None:
    """Of one that got away. None until the family or a count has said so."""
    count = counted(now, alert.id)
    return now.judged.get(alert.id, True if count and count[1] == Meaning.MISSING else None)


def _came_before(alert: Alert, step: int) -> bool:
    return alert.after is not None and alert.after < step


def _counts_shown(now: History) -> list[tuple[str, int | None, int]]:
    """Each time that a hand was known: whose, at which step or at the end, and what had vanished by then."""
    game = new_game(now.setup)
    shown: list[tuple[str, int | None, int]] = []
    for step in now.steps if game.counts else []:
        if not game.push(step.move) and step.move.verb == Verb.SHOWS:
            shown.append((step.move.player, step.id, game.state()["vanished"][step.move.player]))
    if game.counts and game.winner:
        shown.append((game.winner, None, game.state()["vanished"][game.winner]))
    return shown


def _settled(now: History, alert: Alert) -> bool:
    verdict = now.verdicts.get(alert.id)
    taken_up = verdict and isinstance(verdict.body, Accused) and verdict.body.player == alert.player
    about = verdict.id if verdict and taken_up else alert.id
    count = counted(now, about)
    if now.answer_to(about) not in (None, Answer.SKIP, Answer.LAPSED) or (count and count[1] in NO_CHEAT):
        return True
    own = [it for it in now.suspicions if it.player == alert.player]
    for accusation in own:
        if accusation.kind == AlertKind.ACCUSATION and now.answer_to(accusation.id) in GIVEN_BACK:
            is_last = not any(it.is_suspicion and alert.t < it.t <= accusation.t for it in own)
            within = LAST_CHEAT_WITHIN if is_last else SAME_CHEAT_WITHIN
            if -SAME_CHEAT_WITHIN < accusation.t - alert.t < within:
                return True
    return False
