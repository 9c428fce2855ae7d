"""`deck learn` and `deck check`, on rendered photos of our deck."""

import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from models import DECKS
from models.lab.evaluation.cards_on_table import lay_out
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import furniture
from referee.deck import card_name, read_deck
from referee.errors import InputError
from tests.support.games import mothguard

SPRITES = card_sprites()
FIRST = ["1", "6", "moth", "9", "6", "ant", "moth", "back"]
SECOND = ["spider", "moth", "10", "9", "3", "8"]
FACES = list(dict.fromkeys(FIRST + SECOND))


def photo(path, names, seed=0, length=170, degrees=15):
    rng = np.random.default_rng(seed)
    table = furniture.wood(rng, (800, 600), (70, 110, 160))
    canvas, _ = lay_out(
        rng, [SPRITES[name] for name in names], length, min(4, len(names)), degrees, 0.3, table
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray((canvas.picture[..., ::-1] * 0.9).astype(np.uint8)).save(path, quality=90)
    return path


def learn(*arguments):
    done = mothguard("deck", "learn", *arguments, "--json")
    return done, json.loads(done.stdout or "{}")


def problems(deck):
    done = mothguard("deck", "check", deck, "--json")
    assert done.returncode == 0
    return sorted((problem["kind"], *problem["cards"]) for problem in json.loads(done.stdout)["problems"])


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    photo(folder / "IMG_9.HEIC", FIRST)
    photo(folder / "IMG_10.jpg", SECOND, seed=1)
    return folder


def test_spread_cards_become_a_deck_that_reads_another_photo(photos, tmp_path):
    done, report = learn(photos, "--out", tmp_path / "déck", "--names", ", ".join(FACES).upper())
    counts = {name: (FIRST + SECOND).count(name) for name in FACES if name != "back"}
    assert (done.returncode, report["counts"], report["back"], report["problems"]) == (0, counts, True, [])
    assert read_deck(tmp_path / "déck").counts == counts

    later = photo(tmp_path / "later.jpg", ["9", "7", "6", "8"], seed=2, length=110, degrees=35)
    cards = json.loads(mothguard("look", later, "--deck", tmp_path / "déck", "--json").stdout)["cards"]
    assert [card["face"] for card in sorted(cards, key=lambda card: card["box"])] == ["9", None, "6", "8"]


def test_nothing_is_overwritten_and_a_wrong_list_of_names_writes_nothing(photos, tmp_path):
    out, second = tmp_path / "deck", photos / "IMG_10.jpg"
    done, _ = learn(second, "--out", out, "--names", "a,b")
    assert ("2 names, but I found 6 cards" in done.stderr, out.exists()) == (True, False)
    assert list(learn(second, "--out", out)[1]["counts"]) == [f"card-0{n}" for n in range(1, 7)]
    assert "--replace" in learn(second, "--out", out)[0].stderr
    assert "not empty" in learn(second, "--out", photos, "--replace")[0].stderr
    assert learn(second, "--out", out, "--replace", "--names", "a,a,b,b,b,c")[1]["counts"] == {
        "a": 2,
        "b": 3,
        "c": 1,
    }
    assert len(read_deck(out).pictures["b"]) == 3
    assert len(read_deck(tmp_path / "deck-old").counts) == 6


def test_with_a_preset_the_cards_in_a_folders_pdf_name_themselves(photos, tmp_path):
    (tmp_path / "in").mkdir()
    Image.open(photos / "IMG_10.jpg").save(tmp_path / "in" / "Scan.PDF", quality=92)
    done, report = learn(tmp_path / "in", "--out", tmp_path / "deck", "--preset", "52")
    assert (done.returncode, list(report["counts"])[:5]) == (0, ["8", "card-02", "10", "9", "3"])


def test_files_and_folders_name_their_cards_and_bad_files_are_passed_over(tmp_path):
    photo(tmp_path / "in" / "Araignée.jpg", ["spider"])
    photo(tmp_path / "in" / "Moth" / "IMG_0001.jpg", ["moth", "moth"])
    photo(tmp_path / "in" / "PXL_20260101.jpg", ["4"])
    shutil.copy(read_deck(DECKS / "moths").pictures["7"][0], tmp_path / "in" / "7.png")
    (tmp_path / "in" / "notes.png").write_text("no picture")
    Image.new("RGB", (500, 500), "tan").save(tmp_path / "in" / "table.jpg")
    learn(tmp_path / "in" / "Moth", "--out", tmp_path / "in" / "deck")
    done, report = learn(tmp_path / "in", "--out", tmp_path / "in" / "deck", "--replace")
    assert report["counts"] == {"7": 1, "araignée": 1, "moth": 2, "card-04": 1}
    assert done.returncode == 1
    assert "notes.png is not a picture" in done.stderr
    assert "table.jpg: I find no card" in done.stderr


@pytest.mark.parametrize(
    "name", ["", "..", "../up", "a/b", "a\\b", "?", "NUL", "x.", ".git", "deck.toml", "x" * 41, "a\0"]
)
def test_a_name_that_is_no_folders_is_refused(name):
    with pytest.raises(InputError, match="cannot name"):
        card_name(name)


@pytest.mark.parametrize("deck", ["moths", "mbogo"])
def test_our_decks_pass_the_check(deck):
    assert problems(deck) == []


def test_the_check_names_each_bad_picture_and_the_twins(tmp_path):
    def spoilt(name, spoil, length=300):
        path = photo(tmp_path / name / "photo.png", [name], length=length, degrees=0)
        cv2.imwrite(str(path), spoil(cv2.imread(str(path))))

    def lamp(picture):
        spot = cv2.circle(np.zeros_like(picture), (336, 336), 45, (255, 255, 255), -1)
        return cv2.add(picture, cv2.blur(spot, (35, 35)))

    spoilt("1", lambda picture: picture)
    spoilt("2", lambda picture: cv2.GaussianBlur(picture, (0, 0), 5))
    spoilt("3", lambda picture: picture // 5)
    spoilt("4", lamp)
    spoilt("5", lambda picture: picture, length=70)
    spoilt("7", lambda picture: picture[:420])
    photo(tmp_path / "8" / "two.jpg", ["8", "8"])
    photo(tmp_path / "one" / "twin.jpg", ["1"], seed=5)
    (tmp_path / "9").mkdir()
    (tmp_path / "9" / "empty.jpg").touch()
    assert problems(tmp_path) == [
        ("blurred", "2"),
        ("cut-off", "7"),
        ("dark", "3"),
        ("glare", "4"),
        ("no-back", "back"),
        ("several", "8"),
        ("small", "5"),
        ("too-alike", "1", "one"),
        ("unreadable", "9"),
    ]
