"""Real UNO and playing cards with nothing taught, held a little below what docs/results.md says."""

from models.lab.results.known_decks import clip_score, playing_card_answers, shares, uno_answers


def test_photos_of_uno_cards(shared):
    right, wrong = shares(uno_answers(shared, every=3))
    assert right >= 0.95 and wrong <= 0.03


def test_photos_of_playing_cards(shared):
    right, wrong = shares(*playing_card_answers(shared, every=3))
    assert right >= 0.85 and wrong <= 0.03


def test_a_real_pile_of_playing_cards(shared):
    scores = clip_score(shared, "real/pile", "52")
    assert scores["moves_found"] >= 0.75 and scores["moves_false"] <= 1
