"""What each command, and each job of the page, costs on a small input and on one ten times the size."""

import io
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from urllib.parse import urlsplit

from flask.testing import FlaskClient

from referee.errors import InputError
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from web.commands.bench.growth import TIMES
from web.commands.bench.meters import Figures, apart
from web.commands.bench.offline import Clip
from web.commands.bench.samples import Samples, make_samples
from web.commands.main import main
from web.http.server import Server
from web.live.station import Station
from web.review.upload import PART
from web.storage.table_file import describe, read_table

PHOTOS = 4
"""Of the small input."""
COMMANDS: dict[str, Callable[[Samples], list[object]]] = {
    "review": lambda it: ["review", it.video, "--table", it.table],
    "review, Just watch": lambda it: ["review", it.video],
    "review --out": lambda it: ["review", it.video, "--table", it.table, "--out", it.folder / "seen.mp4"],
    "look": lambda it: ["look", *it.tables],
    "look --deck uno": lambda it: ["look", *it.tables, "--deck", "uno"],
    "look --deck moths": lambda it: ["look", *it.tables, "--deck", "moths"],
    "deck learn": lambda it: ["deck", "learn", *it.cards, "--out", it.folder / "deck"],
    "deck check": lambda it: ["deck", "check", it.folder / "deck"],
}


def features(clip: Clip) -> Figures:
    """Each figure is CPU seconds: small, and large. What has no size has one figure."""
    runs = []
    for times in (1, TIMES):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            samples = make_samples(Path(folder), clip, clip.seconds * times / TIMES, PHOTOS * times)
            options = ["--weights", clip.weights] + ["--device", clip.device] * bool(clip.device)
            run = {name: apart(_command, [*words(samples), *options]) for name, words in COMMANDS.items()}
            run |= apart(_page, clip, samples)
            if times == 1:
                once = {
                    "deck print": apart(_command, ["deck", "print", "moths", "--out", Path(folder, "d.pdf")])
                }
                once |= apart(_first_steps, clip, samples)
        runs.append(run)
    return {name: [run[name] for run in runs] for name in runs[0]} | {name: [it] for name, it in once.items()}


def report(figures: Figures, seconds: float) -> list[str]:
    sizes = f"CPU s for {seconds / TIMES:.0f} s of video or {PHOTOS} photos, and for {TIMES} times that"
    return [f"{'features':12}{sizes}"] * bool(figures) + [
        f"{'':12}{''.join(f'{it:8.2f}' for it in spent):16}  {name}" for name, spent in figures.items()
    ]


def _command(words: list[object]) -> float:
    """With Python's start and the imports."""
    with redirect_stdout(io.StringIO()), redirect_stderr(complaints := io.StringIO()):
        failed = main([str(it) for it in words])
    if failed:
        raise InputError(f"{words[0]} cannot be timed on this clip. {complaints.getvalue().strip()}")
    return time.process_time()


@contextmanager
def _serving(clip: Clip, data: Path) -> Iterator[tuple[Station, FlaskClient]]:
    data.mkdir(exist_ok=True)
    with (
        closing(Server("127.0.0.1", 0)) as server,
        closing(Station(data, Detector(clip.weights, clip.device))) as station,
    ):
        server.start(station)
        tablet = server.app.test_client()
        tablet.get(urlsplit(server.url).path)
        yield station, tablet


@contextmanager
def _timed(figures: Figures, name: str) -> Iterator[None]:
    began = time.process_time()
    yield
    figures[name] = time.process_time() - began


def _ask(tablet: FlaskClient, method: str, path: str, data: bytes = b"", **values: object) -> Figures:
    kind = "application/octet-stream" if data else "application/json"
    answer = tablet.open(f"/api/{path}", method=method, data=data or json.dumps(values), content_type=kind)
    if answer.status_code != 200:
        raise InputError(f"The page's {path} cannot be timed on this clip. {answer.text}")
    return answer.get_json(silent=True) or {}


def _first_steps(clip: Clip, samples: Samples) -> Figures:
    with _serving(clip, samples.folder / "first") as (station, tablet):
        station.watch(Recording(samples.video, paced=True))
        while station.camera_thread.frame is None:
            time.sleep(0.01)
        _ask(tablet, "GET", "live.jpg?clear")
        figures = {"the page: from a start to the first picture": time.process_time()}
    with _serving(clip, samples.folder / "first") as (_, tablet), _timed(figures, "the page: printing"):
        _ask(tablet, "GET", "deck.pdf?game=moths")
    return figures


def _page(clip: Clip, samples: Samples) -> Figures:
    figures: Figures = {}
    with _serving(clip, samples.folder / "data") as (station, tablet):
        with _timed(figures, "the page: teaching a deck"):
            for photo in samples.cards:
                _ask(tablet, "POST", f"lesson/photos?name={photo.name}", data=photo.read_bytes())
            _ask(tablet, "GET", "lesson")
        table, video = read_table(samples.table), samples.video.read_bytes()
        if table.deck.folder:
            station.decks.add(table.deck.folder)
        with _timed(figures, "the page: an opened video, with its replays"):
            opened = _ask(tablet, "POST", "video", size=len(video))["id"]
            for at in range(0, len(video), PART):
                _ask(tablet, "POST", f"video/part?id={opened}&at={at}", data=video[at : at + PART])
            posted: Figures = describe(table) | {"deck": station.decks.name_of(table.deck_name)}
            status = _ask(tablet, "POST", "video/watch", **posted)
            while status["stage"] == "watching":
                time.sleep(0.2)
                status = _ask(tablet, "GET", "video")
            _ask(tablet, "GET", "games/video/recap")
        _ask(tablet, "POST", "video/close")
    return figures
