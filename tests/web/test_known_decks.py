"""UNO and playing cards with nothing taught. The reader never learnt from these drawings."""

import json
from types import SimpleNamespace

import cv2
import pytest

from models import DECKS
from referee.deck import read_deck
from referee.errors import InputError
from referee.games import GAMES
from referee.observations import PileSeen, Reading
from referee.rules.game_text import read_game
from referee.rules.registry import known_deck, stands_for
from tests.support.colour_deck import photograph, sprite
from tests.support.flat_games import demo_table
from tests.support.games import mothguard
from tests.support.helpers import PICTURE, paired
from vision.cards.face_reader import Face
from vision.decks.learning_reader import NewFace
from vision.decks.reference_pictures import cut_at
from vision.images.geometry import box_corners
from vision.sources.open_source import Frame
from web.pipeline import reader_for, video_umpire
from web.printing.wording import read_wording
from web.storage.decks import DeckStore
from web.storage.table_file import describe, make_table
from web.teaching.deck_watch import LOOKS_LIKE, DeckWatch, deck_in_sight
from web.teaching.learner import Learner

PLAYERS = ["Ann", "Bo", "Cas"]
CORNERS = box_corners((100, 100, 226, 276))


def table(folder, deck, game="moths"):
    return make_table({"game": game, "players": PLAYERS, "deck": deck}, folder)


def lying(card):
    picture = PICTURE.copy()
    picture[100:276, 100:226] = cv2.resize(card[..., :3], (126, 176), interpolation=cv2.INTER_AREA)
    return picture


@pytest.mark.parametrize(
    ("deck", "game", "cards", "special"),
    [
        ("uno", "moths", 108, ("moth", 8)),
        ("UNO", "mbogo", 61, ("trap", 11)),
        ("52", "moths", 54, ("moth", 6)),
        (52, "mbogo", 53, ("mbogo", 1)),
    ],
)
def test_a_table_and_game_text_name_a_known_deck(tmp_path, deck, game, cards, special):
    laid = table(tmp_path, deck, game)
    counts = laid.deck.counts
    assert (sum(counts.values()), counts[special[0]]) == (cards, special[1]) and GAMES[game].suits(counts)
    assert make_table(describe(laid), tmp_path).deck == laid.deck
    assert read_game(f"game {game}\nplayers Ann Bo Cas\ndeck {deck}").setup.counts == laid.setup.counts


def test_the_boxed_game_refuses_them_and_names_its_own(tmp_path):
    with pytest.raises(InputError, match="Use deck mogel"):
        table(tmp_path, "uno", "mogel")


def test_a_deck_that_was_taught_under_such_a_name_still_opens(tmp_path):
    (tmp_path / "uno").symlink_to(DECKS / "moths")
    assert table(tmp_path, "uno").deck.counts == read_deck(DECKS / "moths").counts


@pytest.mark.parametrize(("language", "line"), [("en", "wild, +4"), ("nl", "boer, joker")])
def test_the_printed_rules_say_which_card_is_the_moth(language, line):
    rules = [rule.text for card in read_wording("moths", language).stand_ins for rule in card.rules]
    assert any(text.lower().endswith(line) and "mot" in text.lower() for text in rules)


def test_look_names_the_cards_as_in_false_moths(tmp_path):
    cards = [("red", "3"), ("blue", "7"), ("green", "skip"), ("yellow", "draw two"), ("red", "8")]
    photo = photograph(tmp_path / "table.jpg", [sprite(*it) for it in cards], columns=3)
    seen = json.loads(mothguard("look", photo, "--deck", "uno", "--json").stdout)
    assert sorted(it["face"] for it in seen["cards"]) == sorted(stands_for("uno", it) for _, it in cards)


def test_the_deck_on_the_table_is_noticed(tmp_path, detector):
    photo = photograph(tmp_path / "table.jpg", [sprite("red", "4"), sprite("blue", "2")], columns=2)
    assert deck_in_sight(cv2.imread(str(photo)), detector.quick) == "uno"
    assert deck_in_sight(PICTURE, detector.quick) is None


@pytest.mark.parametrize(("chosen", "said"), [("52", [LOOKS_LIKE["uno"]]), ("uno", [])])
def test_a_deck_that_does_not_fit_is_told(detector, chosen, said):
    deck, picture = known_deck(chosen), lying(sprite("red", "4"))
    top = reader_for(deck, detector).read(picture, CORNERS)
    watch = DeckWatch(deck, SimpleNamespace(top_card=top, frame=Frame(0, picture)))
    watch.update([PileSeen(0, top.reading)])
    assert watch.warnings == said


def test_a_sure_card_becomes_the_decks_picture_until_it_is_forgotten(tmp_path, detector):
    store = DeckStore(tmp_path)

    def kept():
        return store.with_pictures(known_deck("uno"), "moths")

    reader, eyes = reader_for(kept(), detector), SimpleNamespace()
    learner = Learner(kept(), reader, eyes)
    for _ in range(2):
        eyes.top_card = reader.read(lying(sprite("red", "4")), CORNERS)
        learner.notice([PileSeen(0, eyes.top_card.reading)], None)
    assert {name: len(pictures) for name, pictures in kept().pictures.items()} == {"4": 1}
    assert reader_for(kept(), detector).picture("4") and not learner.waiting
    store.forget_pictures("uno")
    assert not kept().pictures


def test_it_asks_about_an_unread_card_at_most_once_a_minute(detector):
    deck, asked = known_deck("uno"), []
    unread = NewFace(
        **vars(Face(Reading(None, ("6", "9")), CORNERS)), cut=cut_at(PICTURE, CORNERS), number=None
    )
    learner = Learner(deck, reader_for(deck, detector), SimpleNamespace(top_card=unread))
    for t in range(0, 130, 10):
        learner.notice([PileSeen(t, unread.reading)], video_umpire(demo_table().setup))
        asked += [(t, learner.choices(card)) for card in learner.waiting]
        learner.waiting.clear()
    assert asked == [(t, ["6", "9"]) for t in (0, 60, 120)]


def test_the_page_may_pick_them_and_is_told_what_stands_for_what(server):
    client = paired(server)
    assert (
        client.post("/api/table", json={"game": "mbogo", "players": PLAYERS, "deck": "52"}).status_code == 200
    )
    stand_ins = client.get("/api/state").json["stand_ins"]
    assert stand_ins["mbogo"] == [{"printed": "joker", "copies": 1}] and "warthog" not in stand_ins
