"""Which cards are copies of one face."""

from types import SimpleNamespace

import pytest

from vision.decks import group_faces as grouping


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("matched", [{0: [1], 1: []}, {0: [], 1: [0]}])
def test_two_cards_are_joined_whichever_of_them_found_the_other(monkeypatch, matched):
    def matches(card):
        return [SimpleNamespace(name=str(it), odds=2 * grouping.SAME_FACE) for it in matched[card]]

    monkeypatch.setattr(grouping, "FaceReader", lambda *_: SimpleNamespace(matches=matches))
    assert grouping.group_faces([0, 1], None, SimpleNamespace(read=lambda _: 5)) == [[0, 1]]
