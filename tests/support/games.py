"""Helpers that need no pictures and no browser."""

import subprocess
import sys
from pathlib import Path

from referee.match.entries import Choice, ChoiceForm, Place
from referee.match.log import Log
from referee.match.match import Match
from referee.match.questions import ask
from referee.observations import CardGone
from referee.rules.game_text import read_game

MOTHGUARD = str(Path(sys.executable).with_name("mothguard"))
HEADER = "game moths\nplayers North East South\nguard North\nhouse deal 8\nstarter 3\n"


def mothguard(*arguments):
    return subprocess.run([MOTHGUARD, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def started_match(log=None, header=HEADER):
    setup = read_game(header).setup
    match = Match.begin(log or Log(), setup, "2026-01-01T19:00:00+00:00")
    match.start(setup.starter)
    return match


def cheat(t, seat, **other):
    """What the eyes say of a card that was slid under the table."""
    return CardGone(t, seat, **{"began": t - 2, "last_seen": t - 1.2, "unseen": 0.6} | other)


def book(station, move, unless=None):
    """Plays the decoder's part. With a move `unless`, it asks whether that was made before, unseen."""
    with station.changing():
        umpire = station.umpire
        step = umpire.match.see(move, station.now, False, None)
        if unless:
            choices = Choice(ChoiceForm.YES, unless), Choice(ChoiceForm.NO)
            says = umpire.follower.question_about(unless)
            ask(umpire.match, step, unless.player, says, Place.BEFORE, choices, 1, excuses=True)
