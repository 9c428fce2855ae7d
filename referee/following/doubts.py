"""Doubts the camera before the child: a foul that one hidden move would explain is first a question."""

import copy

from referee.following.follower import Follower
from referee.match.entries import Choice, ChoiceForm, Place
from referee.match.history import RECENT, Step
from referee.match.questions import ask

NO = 1
"""The best guess. A follower fills a move in by itself where the table speaks for it."""


class Doubts:
    def __init__(self, follower: Follower) -> None:
        self._follower, self._match = follower, follower.match
        self._checked = len(self._match.entries)

    def ask_about_new_fouls(self) -> None:
        new, now = {it.id for it in self._match.entries[self._checked :]}, self._match.now
        for number in [it.id for it in now.steps[-RECENT:] if it.id in new] if not now.checklist else []:
            # Each question that is written makes the steps anew.
            step = (now := self._match.now).step(number)
            if step.by == "camera" and step.called and not step.quiet and not now.foul_waits(step):
                self._ask(step)
        self._checked = len(self._match.entries)

    def _ask(self, step: Step) -> None:
        before = self._match.now.game_before(step)
        for hidden, says in self._follower.hidden_moves(before) if before.turn else []:
            trial = copy.deepcopy(before)
            if not trial.push(hidden) and not trial.push(step.move):
                choices = Choice(ChoiceForm.YES, hidden), Choice(ChoiceForm.NO)
                ask(self._match, step, hidden.player, says, Place.BEFORE, choices, NO, excuses=True)
                return
