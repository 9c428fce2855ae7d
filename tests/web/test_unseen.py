"""A video tells what it could not see."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.game import Move
from tests.support.games import started_match
from tests.support.viewpoints import seen_from
from vision.eyes import Stages
from vision.sources.frames import Frame
from vision.table.outages import Outages
from web.review.unseen import Unseen

HEADER = "game moths\nplayers North East South West\nguard North\nstarter 3\n"


def says(ruler, *cards):
    match, unseen = started_match(header=HEADER), Unseen()
    for t, card in enumerate(cards, 1):
        match.see(Move(match.now.game.turn, "plays", card), t, False, None)
    stages, frame = Stages(None, None, ruler, False), Frame(1, np.zeros((8, 8, 3), np.uint8))
    unseen.update(SimpleNamespace(outages=Outages(), layout=ruler.layout, stages=stages, frame=frame), match)
    return unseen.says


def test_a_back_and_a_lap_outside_the_picture_are_told():
    high = seen_from(85)
    bottom = int(high.layout.seats["South"][1]) + 10
    cropped = replace(high, layout=replace(high.layout, size=(high.layout.size[0], bottom)))
    assert says(high) == ""
    assert says(seen_from(40)) == "These players were hard to see: South."
    assert says(cropped) == "These laps are outside the picture: South."


@pytest.mark.parametrize(("cards", "told"), [("???4", True), ("??", False), ("???4567", False)])
def test_a_deck_that_does_not_fit_is_told(cards, told):
    assert ("Check that this is the right deck" in says(seen_from(85), *cards)) == told
