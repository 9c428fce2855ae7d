"""The commands around a game, and the installed product."""

import json
import os
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import av
import pytest

from tests.support.flat_games import demo_game, demo_table
from tests.support.games import mothguard
from tests.web.test_faults import Tablet, until
from vision.output.video_writer import VideoWriter
from web.storage.table_file import write_table

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """The demo's first move."""
    video = tmp_path_factory.mktemp("clip") / "game.mp4"
    write_table(demo_table(), video.with_suffix(".toml"))
    with closing(VideoWriter(video, (1280, 720), 23)) as writer:
        for frame in demo_game("moths").frames():
            writer.write(frame.t, frame.picture)
            if frame.t > 3.8:
                break
    return video


def events(*arguments):
    done = mothguard(*arguments, "--json")
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_help_has_examples_and_imports_no_opencv():
    code = "import sys, web.commands.main as m;"
    code += "print(m.parser().format_help(), {'cv2', 'numpy'} & {*sys.modules})"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "examples:" in printed and printed.endswith("set()\n")


def test_review_writes_an_annotated_video_and_pytorch_gives_the_same_events(clip, tmp_path):
    review = ("review", clip, "--table", clip.with_suffix(".toml"))
    ours, theirs = events(*review, "--out", tmp_path / "seen.mp4"), events(*review, "--device", "cpu")
    assert [it["event"] for it in ours] == ["start", "play"]
    assert [it | {"t": pytest.approx(it["t"], abs=0.25)} for it in ours] == theirs
    with av.open(str(tmp_path / "seen.mp4")) as video:
        pictures = [frame.to_ndarray(format="gray") for frame in video.decode(video=0)]
    assert pictures[0][720:].max() < 60 < 200 < pictures[-1][720:].max(), (
        "the move is written under the picture"
    )
    assert "the video itself" in mothguard(*review, "--out", clip).stderr


def test_doctor_says_what_to_do(clip, tmp_path):
    common = ("doctor", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path)
    found = events(*common, "--camera", clip, "--table", clip.with_suffix(".toml"))
    assert [it["check"] for it in found] == ["camera", "speed", "storage", "tablet"]
    assert found[0]["ok"] and "1280x720" in found[0]["says"] and "leave --host out" in found[3]["says"]
    done = mothguard(*common, "--camera", "gone.mp4")
    assert done.returncode == 1 and "FIX  camera: There is no video file" in done.stdout


def test_deck_print(tmp_path):
    assert (
        mothguard("deck", "print", "MBOGO", "--out", tmp_path / "é.pdf", "--paper", "letter").returncode == 0
    )
    assert (tmp_path / "é.pdf").read_bytes().startswith(b"%PDF")
    assert "moths, mbogo" in mothguard("deck", "print", "uno").stderr


@pytest.mark.slow
def test_bench_measures_each_run_beside_its_baseline(clip):
    (results,) = events("bench", clip, "--seconds", 1, "--only", "review", "ultralytics", "live")
    assert results["decoding"]["frames"] == 10 and results["review"]["stages"]["detector"] > 0
    assert (
        results["ratios"]["review is as fast as ultralytics times"]
        == results["ultralytics"]["seconds"] / results["review"]["seconds"]
    )
    assert results["live"]["peak_mb"] > results["decoding"]["peak_mb"] > 0


@pytest.mark.slow
def test_bench_times_each_feature_at_two_sizes(clip):
    (results,) = events("bench", clip, "--only", "features", "growth")
    small, large = results["features"]["deck learn"]
    assert small > 0 and large > 0 and len(results["growth"]["undo_ms"]) == 2


@pytest.mark.slow
def test_fine_tuning_gives_weights_that_referee(clip, tmp_path):
    table = ("--table", clip.with_suffix(".toml"))
    assert mothguard("fine-tune", clip, *table, "--out", tmp_path, "--steps", 1).returncode == 0
    assert (tmp_path / "detector-quick.onnx").exists()
    assert [
        it["event"] for it in events("review", clip, *table, "--weights", tmp_path / "detector.onnx")
    ] == ["start", "play"]


def test_the_wheel_holds_all_that_the_demo_needs(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT], check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    modules = [it.name for it in (tmp_path / "site" / "models").rglob("*.py")]
    assert modules == ["__init__.py"], "the workshop stays behind"
    code = "import web.commands.main as m, models;"
    code += "print(m.__file__, models.WEIGHTS, flush=True); m.main()"
    command = [sys.executable, "-c", code, "demo", "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=environment
    ) as process:
        try:
            assert process.stdout.readline().count(str(tmp_path)) == 2
            tablet = Tablet(next(line.strip() for line in process.stdout if line.startswith("http")))
            for path in (
                "/",
                "/static/messages/nl.json",
                "/static/setup/wizard.js",
                "/api/deck.pdf?game=mbogo",
            ):
                assert tablet.request("GET", path)[0].status == 200
            until(lambda: tablet.get("state")["moves"])
            tablet.post("quit")
            assert process.wait(20) == 0
        finally:
            process.terminate()
