"""Cameras, streams and files, and what the commands say when one is no good."""

import itertools
import socket
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from tests.helpers import free_port, mjpeg_camera, mothguard
from vision.pictures import jpeg
from vision.source import Recording, open_source
from web.commands.demo import demo_table
from web.table_file import write_table


def grey(level):
    return np.full((120, 160, 3), level, np.uint8)


def test_a_slow_reader_gets_the_newest_frame_and_a_dropped_stream_comes_back():
    with mjpeg_camera([jpeg(grey(4 * n)) for n in range(60)]) as url, closing(open_source(url)) as source:
        levels = (int(frame.picture.mean()) for frame in source.frames())
        first = next(levels)
        time.sleep(0.8)
        second = next(levels)
        assert second - first > 4 * 10
        assert any(level < second for level in itertools.islice(levels, 60))


def test_a_phones_video_is_upright_and_keeps_its_own_times(shared):
    frames = list(itertools.islice(Recording(shared / "data/phone/portrait-variable-rate.mp4").frames(), 10))
    assert frames[0].picture.shape[0] > frames[0].picture.shape[1]
    assert frames[-1].t == pytest.approx(0.9, abs=0.15)


def refusal(*arguments):
    done = mothguard(*arguments)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (1, "", False)
    return done.stderr


def test_bad_input_gets_a_plain_message(tmp_path):
    table, video = tmp_path / "table.toml", tmp_path / "narrow.avi"
    write_table(demo_table(), table)
    (tmp_path / "notes.txt").write_text("no video\n" * 500)
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, (160, 120))
    for level in range(5):
        writer.write(grey(level))
    writer.release()
    serve = ("serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path / "data", "--no-browser")

    assert "not a video" in refusal("review", tmp_path / "notes.txt", "--table", table)
    assert "no video file" in refusal("review", tmp_path / "lost.mp4", "--table", table)
    assert "another shape" in refusal("review", video, "--table", table)
    assert "not valid TOML" in refusal(*serve, "--table", tmp_path / "notes.txt")
    assert "no model" in refusal(*serve, "--weights", tmp_path / "notes.txt")
    assert "no picture from camera 87" in refusal(*serve, "--camera", "87")
    assert "no camera or file called" in refusal(*serve, "--camera", "No Such Webcam")
    message = refusal(*serve, "--camera", f"http://me:hunter2@127.0.0.1:{free_port()}/video")
    assert "no picture from the stream" in message
    assert "hunter2" not in message
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is busy" in refusal(*serve, "--port", busy.getsockname()[1])
