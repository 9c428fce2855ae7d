"""Which of the cheat spotter's opinions reach the referee."""

from types import SimpleNamespace

import numpy as np
import pytest

from vision.hands.cheat_chances import CheatChances
from vision.hands.seat_signs import SIGNS


def told(*chances):
    """Each chance holds for half a second."""
    each_look = iter(np.repeat(chances, 5))
    spotter = SimpleNamespace(blank_memory=lambda _: None, step=lambda *_: (next(each_look)[None], None))
    watcher, signs = CheatChances(spotter, ["North"]), np.zeros((1, len(SIGNS)))
    return [it.chance for look in range(5 * len(chances)) for it in watcher.update(look / 10, signs, [])]


@pytest.mark.parametrize(("chances", "heard"), [((0.5, 0.52), [0.5]), ((0.91, 0.93), [0.91, 0.93])])
def test_a_small_rise_is_told_only_where_it_may_make_an_alert(chances, heard):
    assert told(*chances) == heard
