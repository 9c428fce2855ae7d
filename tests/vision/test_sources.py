"""What the commands say when a camera, a stream or a file is no good."""

import socket

import cv2
import numpy as np

from tests.support.flat_games import demo_table
from tests.support.games import mothguard
from tests.support.helpers import free_port
from web.commands.main import main
from web.storage.table_file import write_table


def grey(level):
    return np.full((120, 160, 3), level, np.uint8)


def test_bad_input_gets_a_plain_message(tmp_path, capfd):
    def refusal(*arguments):
        status, said = main(list(map(str, arguments))), capfd.readouterr()
        assert (status, said.out) == (1, "")
        return said.err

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
    done = mothguard(*serve, "--camera", f"http://me:hunter2@127.0.0.1:{free_port()}/video")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "no picture from the stream" in done.stderr
    assert "hunter2" not in done.stderr
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "is busy" in refusal(*serve, "--port", busy.getsockname()[1])
