"""The limits of opening a video, `review` with no table file, and what an exported evening holds."""

import shutil
from contextlib import closing
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import numpy as np
import platformdirs
import psutil
import pytest

from models import DECKS, DEMOS
from referee.errors import InputError
from tests.support.helpers import PICTURE, paired
from vision.output.video_writer import VideoWriter
from vision.sources.open_source import Recording
from web.commands.main import main
from web.review.opened_video import OpenedVideo
from web.review.proposed_table import propose_table
from web.storage.evenings import export_evening, exportable_games
from web.storage.table_file import read_table, write_table

CLIP = DEMOS / "moths.mp4"


def filmed(path, pictures):
    with closing(VideoWriter(path, pictures[0].shape[1::-1], 23)) as writer:
        for index, picture in enumerate(pictures):
            writer.write(index / 10, picture)
    return path


def send(client, which, at, part):
    return client.post(
        f"/api/video/part?id={which}&at={at}", data=part, content_type="application/octet-stream"
    )


@pytest.fixture
def client(server):
    return paired(server)


def test_a_video_is_refused_by_its_size_before_any_of_it_is_sent(client, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=6 * 10**9))
    assert client.post("/api/video", json={"size": 5 * 10**9}).json["stage"] == "uploading"
    for size, cause in (
        (10**10 + 1, "over 10 GB"),
        (5_200_000_000, "Free 200 MB"),
        (0, "not a video"),
        (-1, "in bytes"),
        ("big", "in bytes"),
    ):
        assert cause in client.post("/api/video", json={"size": size}).json["error"]


def test_what_cannot_be_watched_is_explained_and_not_kept(client, station, tmp_path):
    whole = filmed(tmp_path / "whole.mp4", [PICTURE] * 3).read_bytes()
    wide = filmed(tmp_path / "wide.mp4", [np.zeros((64, 4100, 3), np.uint8)] * 3).read_bytes()
    for data, cause in (
        (b"ffconcat version 1.0\nfile whole.mp4\n", "not a video"),
        (whole[:200], "cut off"),
        (wide, "4096 pixels"),
    ):
        which = client.post("/api/video", json={"size": len(data)}).json["id"]
        error = send(client, which, 0, data).json["error"]
        assert cause in error and str(tmp_path) not in error
        assert (
            client.get("/api/video").json["stage"] == "none" and not (station.data / "opened-video").exists()
        )


def test_a_part_counts_once_and_only_for_its_own_video(client, station, tmp_path):
    data = filmed(tmp_path / "a.mp4", [PICTURE] * 30).read_bytes()
    old, new = (client.post("/api/video", json={"size": len(data)}).json["id"] for _ in range(2))
    assert "no longer open" in send(client, old, 0, data).json["error"]
    assert send(client, new, 0, b"x" * 4_000_001).status_code == 413
    for at in (0, 0, 100, 100):
        answer = send(client, new, at, data[at : at + 100 if at == 0 else None]).json
    assert (answer["stage"], answer["size"]) == ("ready", [1280, 720])
    assert (station.data / "opened-video/video").read_bytes() == data
    starts = [client.post("/api/video/start", json={"second": it}).json["start"] for it in (2, 1, 99)]
    assert starts == pytest.approx([2, 1, 2.9])
    OpenedVideo(station.data, bool)
    assert not (station.data / "opened-video").exists(), "the next start clears what was left"


def test_review_with_no_table_file_proposes_one_that_opens(tmp_path, capsys):
    video = filmed(tmp_path / "game.mp4", [it.picture for it in islice(Recording(CLIP).frames(), 3)])
    assert main(["review", str(video)]) == 0
    printed = capsys.readouterr()
    assert "The game starts" in printed.out and list(tmp_path.iterdir()) == [video]
    text = printed.err.partition("\n")[2]
    assert text.count("\n") < 25
    true = read_table(CLIP.with_suffix(".toml")).layout
    for game in ("watch", "mbogo"):
        (tmp_path / "table.toml").write_text(text.replace('"watch"', f'"{game}"'))
        layout = read_table(tmp_path / "table.toml").layout
        assert (
            np.linalg.norm(layout.table[:, None] - true.table, axis=2).min(axis=1).max() < 0.03 * true.size[0]
        )


def test_an_evening_runs_past_midnight_and_takes_its_own_deck_along(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path / "Downloads")
    deck = shutil.copytree(DECKS / "moths", tmp_path / "ours")
    names = ["2026-03-06-193000-game-1", "2026-03-07-231500-game-2", "2026-03-08-001000-game-3"]
    for name in names:
        (folder := tmp_path / "recordings" / name).mkdir(parents=True)
        write_table(
            replace(read_table(CLIP.with_suffix(".toml")), deck_name=str(deck)), folder / "table.toml"
        )
        for file in ("video.mp4", "notes.json"):
            (folder / file).write_text(name)
    assert exportable_games(tmp_path) == {1, 2, 3}
    first, second = export_evening(tmp_path, 3), export_evening(tmp_path, 2)
    assert (first.name, second.name) == ("mothguard-2026-03-07", "mothguard-2026-03-07-2")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    for game, cause in ((1, "Free some disk space"), (4, "not recorded")):
        with pytest.raises(InputError, match=cause):
            export_evening(tmp_path, game)
    assert sorted(first.parent.iterdir()) == [first, second]
    shutil.rmtree(deck)
    moved = first.rename(tmp_path / "elsewhere")
    assert sorted(it.name for it in moved.iterdir()) == names[1:]
    assert read_table(moved / names[1] / "table.toml").deck.folder == moved / names[1] / "deck"


def test_a_video_is_closed_before_it_is_deleted_as_windows_needs(tmp_path, monkeypatch):
    def rmtree(folder, ignore_errors, really=shutil.rmtree):
        if not any(it.path.startswith(str(folder)) for it in psutil.Process().open_files()):
            really(folder, ignore_errors)

    monkeypatch.setattr(shutil, "rmtree", rmtree)
    data, opened = filmed(tmp_path / "it.mp4", [PICTURE] * 30).read_bytes(), OpenedVideo(tmp_path, bool)
    opened.open(len(data))
    opened.add(opened.id, 0, data)
    opened.begin_at(1)
    opened.begin_at(0)
    beginning = opened.ready()  # as a request that is still being answered would hold it
    opened.close()
    assert beginning.frame and not (tmp_path / "opened-video").exists()


@pytest.mark.parametrize(("top", "left", "level"), [(120, 300, 0), (0, 240, 16), (200, 0, 0)])
def test_black_bars_change_nothing_about_the_proposed_table(detector, top, left, level):
    picture = next(Recording(CLIP).frames()).picture
    barred = np.pad(picture, ((top, top), (left, left), (0, 0)), constant_values=level)
    plain, found = (propose_table(it, detector).contents["camera"] for it in (picture, barred))
    assert np.allclose(found["table"], np.add(plain["table"], (left, top)), atol=1)
    assert list(found["seats"]) == list(plain["seats"])
