"""What each player did best in a game that is over."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from referee.game import ChoreKind
from referee.match.history import History
from referee.match.recap import Recap
from referee.verbs import TABLE_VERBS, Verb


@dataclass(frozen=True)
class Award:
    kind: str
    """The page words it with the texts `award.KIND` and `award.KIND.says`."""
    player: str
    count: int


def awards(now: History, told: Recap) -> list[Award]:
    """Those who tie share one, and nobody goes without."""
    comebacks = {name: max(it) - it[-1] for name, it in told.sizes.items() if max(it) > it[0] + 1}
    blamed = {foul.player for step in now.steps for foul in step.called}
    blamed |= {step.move.player for step in now.steps if step.move.verb == Verb.CAUGHT}
    chores = (it.chore for it in now.undoing.standing)
    blamed |= {it.player for it in chores if it and it.kind == ChoreKind.TAKE_BACK}
    moves = Counter(it.move.player for it in now.steps if it.move.verb not in (Verb.CLEARED, *TABLE_VERBS))
    fair = {
        name: count for name, count in moves.items() if name not in blamed and not told.vanished.get(name)
    }
    earned = [
        *_best("magician", told.vanished if now.game.guarded else {}),
        *_best("eagle-eye", told.catches_by),
        *_best("comeback", {name: count for name, count in comebacks.items() if name not in now.game.left}),
        *_best("fair-play", fair),
    ]
    others = [name for name in now.game.players if all(it.player != name for it in earned)]
    return earned + [
        Award("champion" if name == now.game.winner else "good-sport", name, moves[name]) for name in others
    ]


def _best(kind: str, counts: Mapping[str, int]) -> list[Award]:
    most = max(counts.values(), default=0)
    return [Award(kind, name, most) for name, count in counts.items() if count == most > 0]
