"""What is kept of a deck from one start to the next."""

import shutil
import tracemalloc

import numpy as np
import pytest

from models import DECKS, MATCHER
from referee.deck import read_deck
from referee.errors import InputError
from vision.cards.face_reader import FaceReader
from vision.decks import prepared_deck
from vision.decks.prepared_deck import prepare_deck
from vision.networks.matcher import Matcher


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(prepared_deck, "cache_folder", lambda: tmp_path / "cache" / "decks")
    for name in "123":
        shutil.copytree(DECKS / "mogel" / name, tmp_path / "café" / name)
    return tmp_path / "café"


@pytest.fixture
def prepare(folder, detector, monkeypatch):
    """Gives the looks, and the names of the cards that had to be cut out."""
    cut_out, cut = prepared_deck.cut_out, []
    monkeypatch.setattr(prepared_deck, "cut_out", lambda path, by: cut.append(path) or cut_out(path, by))

    def prepare(by=detector.quick):
        cut.clear()
        return prepare_deck(read_deck(folder), by), [path.parent.name for path in cut]

    return prepare


def test_the_second_time_nothing_is_cut_out_and_the_deck_is_left_alone(prepare, folder):
    files = sorted(folder.rglob("*"))
    (first, cut), (second, cut_again) = prepare(), prepare()
    assert (cut, cut_again, sorted(folder.rglob("*"))) == (["1", "2", "3"], [], files)
    assert (first.names, first.jpegs) == (second.names, second.jpegs)
    assert np.array_equal(first.corners, second.corners)


def test_only_a_changed_picture_is_cut_out_again(prepare, folder):
    before = prepare()[0]
    shutil.copy(next((DECKS / "mogel" / "5").iterdir()), next((folder / "2").iterdir()))
    (folder / "1").rename(folder / "one")
    after, cut = prepare()
    assert (cut, after.names) == (["2"], ["2", "3", "one"])
    assert after.picture("one") == before.picture("1")
    assert after.picture("2") != before.picture("2")


def test_another_version_or_other_weights_start_anew(prepare, detector, monkeypatch):
    prepare()
    monkeypatch.setattr(prepared_deck, "VERSION", prepared_deck.VERSION + 1)
    assert len(prepare()[1]) == len(prepare(detector)[1]) == 3


@pytest.mark.parametrize("share", [0, 0.001, 0.5])
def test_a_damaged_cache_is_made_anew(prepare, share):
    whole = prepare()[0]
    (cache,) = prepared_deck.cache_folder().iterdir()
    cache.write_bytes(cache.read_bytes()[: int(share * cache.stat().st_size)])
    assert prepare()[0].jpegs == whole.jpegs
    assert prepare()[1] == []


def test_a_cache_that_cannot_be_written_costs_only_time(prepare, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert prepare()[0].names == prepare()[1] == ["1", "2", "3"]


def test_the_cache_keeps_few_decks(prepare, folder, detector, monkeypatch):
    monkeypatch.setattr(prepared_deck, "KEPT", 1)
    prepare()
    prepare_deck(read_deck(folder.rename(folder.with_name("other"))), detector.quick)
    assert len(list(prepared_deck.cache_folder().iterdir())) == 1


def test_a_picture_that_broke_is_named_though_the_cache_has_it(prepare, folder):
    prepare()
    next((folder / "2").iterdir()).write_text("no picture")
    with pytest.raises(InputError, match="is not a picture"):
        prepare()


def test_a_reader_keeps_little_of_each_picture(prepare):
    looks, matcher = prepare()[0], Matcher(MATCHER)
    tracemalloc.start()
    reader = FaceReader(looks, matcher)
    kept = tracemalloc.get_traced_memory()[0] + sum(map(len, reader.deck.jpegs))
    tracemalloc.stop()
    assert kept / len(looks.names) < 160_000
