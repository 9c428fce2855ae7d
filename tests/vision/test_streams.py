"""Network cameras on loopback: MJPEG over HTTP, and H.264 from a real RTSP server."""

import contextlib
import http.server
import itertools
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
import traceback

import av
import av.logging
import numpy as np
import pytest

from referee.errors import InputError
from tests.support.helpers import free_port, mjpeg_camera
from tests.support.live_sources import goes_on, until, watching
from vision.images.pixels import jpeg
from vision.sources import network_camera, newest_frame, webcams
from vision.sources.open_source import open_source
from web.http.certificate import certificate

SECRET = "hunter2"


def grey(level):
    return np.full((120, 160, 3), level, np.uint8)


def test_a_slow_reader_gets_the_newest_frame_and_a_dropped_stream_comes_back():
    pictures = [jpeg(grey(6 * n)) for n in range(40)]
    with mjpeg_camera(pictures) as url, contextlib.closing(open_source(url)) as source:
        levels = (int(frame.picture.mean()) for frame in source.frames())
        first = next(levels)
        time.sleep(0.6)
        second = next(levels)
        assert second - first > 6 * 8
        assert any(level < second for level in itertools.islice(levels, 60))


def test_a_stream_of_a_still_table_is_never_taken_for_frozen(monkeypatch):
    monkeypatch.setattr(webcams, "FROZEN", 0.1)
    with mjpeg_camera(itertools.repeat(jpeg(grey(90)))) as url, watching(url) as (source, frames):
        assert until(lambda: source.trouble or source.granted).startswith("160x120 at ")
        assert len(frames) > 2


@pytest.fixture
def talkative(capfd, caplog):
    """Turns FFmpeg's log up, and fails the test if the password is printed or logged."""
    caplog.set_level(1)
    av.logging.set_level(av.logging.DEBUG)
    av.logging.restore_default_callback()
    av.logging.set_libav_level(av.logging.DEBUG)
    yield
    av.logging.set_level(None)
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert SECRET not in str([capfd.readouterr(), logged])


def refusal(address):
    with pytest.raises(InputError) as raised:
        open_source(address)
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://me:{secret}@{host}/live",
        "RTSP://me:p@{secret}@{host}/live",
        "rtsp://{host}/user=me&password={secret}&channel=1",
        "http://{host}/video?user=me&pwd={secret}",
        "https://{host}/{secret}/video",
    ],
)
def test_a_stream_that_is_off_is_named_without_its_password(talkative, address):
    host = f"127.0.0.1:{free_port()}"
    assert f"://{host}. Check the address" in refusal(address.format(secret=SECRET, host=host))


def test_a_mistyped_address_is_not_quoted(talkative):
    for start in ("rtsp:/me:", "rtsp//me:", "me:", "127.0.0.1/video?pwd="):
        assert "Begin it with rtsp://" in refusal(f"{start}{SECRET}@127.0.0.1/live")
    assert "Begin the address with" in refusal(f"rstp://me:{SECRET}@127.0.0.1/live")
    for address in (f"me:1/{SECRET}@127.0.0.1", f"127.0.0.1/?pwd=a@{SECRET}", f"me:{SECRET}"):
        assert network_camera.Stream(f"rtsp://{address}").label == "the stream"


def test_a_web_servers_refusals_are_told_apart(talkative):
    page = b"<html>Welcome to your camera</html>"

    class Server(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(int(self.path[1:4]))
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for status, cause in {401: "user name and password", 404: "that path", 200: "not its page's"}.items():
            assert cause in refusal(f"http://127.0.0.1:{server.server_port}/{status}?pwd={SECRET}")
        server.shutdown()


@contextlib.contextmanager
def snapshot_camera(pem=None):
    """Answers each request with one brighter JPEG. Like mjpg-streamer, it states no length unless asked."""
    asked = []

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            noise = np.random.default_rng(0).integers(0, 30, (120, 160, 3), np.uint8)
            picture = jpeg(noise + min(5 * len(asked), 200))
            self.send_response(200)
            if "length" in self.path:
                self.send_header("Content-Length", str(len(picture)))
            self.end_headers()
            self.wfile.write(picture)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        if pem:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


@pytest.mark.parametrize("path", ["?action=snapshot", "shot.jpg", "length/shot.jpg", "length.cgi?size=2"])
def test_a_snapshot_address_is_polled(monkeypatch, path):
    monkeypatch.setattr(newest_frame, "PAUSES", (60, 60))  # so that connecting again cannot pass for it
    with snapshot_camera() as (host, asked), watching(f"http://{host}/{path}") as (source, frames):
        until(lambda: len(frames) > 4)
        assert source.trouble is None
        assert frames[4].picture.mean() > frames[0].picture.mean() + 15
        assert len(asked) <= 10 * frames[-1].t + 3


def test_a_camera_with_its_own_certificate_is_named_as_such_and_can_be_trusted(
    tmp_path, monkeypatch, talkative
):
    if int(av.__version__.split(".")[0]) < 19:  # from then on, FFmpeg checks unasked
        monkeypatch.setitem(network_camera.QUICK, "tls_verify", "1")
    with snapshot_camera(certificate(tmp_path, ["127.0.0.1"])) as (host, asked):
        address = f"https://me:{SECRET}@{host}/length.jpg"
        assert "vouches for its certificate. If it is your own camera, end its address with #trust" in (
            refusal(address)
        )
        assert not asked
        with watching(f"{address}#trust"):
            assert asked[0] == "/length.jpg"


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(network_camera, "DEAD", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        assert "sent none" not in refusal(f"rtsp://127.0.0.1:{mute.getsockname()[1]}/live")


@contextlib.contextmanager
def rtsp_camera(folder, port, level):
    """MediaMTX, fed with H.264, and killed at the end. Gives the event that keeps the pictures coming."""
    program = shutil.which("mediamtx")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the RTSP server mediamtx on PATH")
    users = [
        {"user": "any", "permissions": [{"action": "publish"}]},
        {"user": "me", "pass": SECRET, "permissions": [{"action": "read"}]},
    ]
    settings = {"rtspAddress": f"127.0.0.1:{port}", "rtspTransports": ["tcp"], "authInternalUsers": users}
    settings |= dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {"paths": {"table": {}}}
    (folder / "server.yml").write_text(json.dumps(settings))
    sending, on_air, stopped = threading.Event(), threading.Event(), threading.Event()

    def publish():
        address, options = f"rtsp://127.0.0.1:{port}/table", {"rtsp_transport": "tcp"}
        with contextlib.suppress(av.FFmpegError), av.open(address, "w", "rtsp", options) as output:
            stream = output.add_stream("libx264", 30, {"tune": "zerolatency", "g": "5"})
            stream.codec_context.width, stream.codec_context.height = 160, 120
            for index in itertools.count():
                frame = av.VideoFrame.from_ndarray(grey(level), "bgr24")
                frame.pts = index
                if sending.is_set():
                    output.mux(stream.encode(frame))
                    on_air.set()
                if stopped.wait(1 / 30):
                    return

    publisher = threading.Thread(target=publish, daemon=True)
    with subprocess.Popen([program, "server.yml"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("[RTSP]" in line for line in server.stdout), "the server did not start"
            sending.set()
            publisher.start()
            until(on_air.is_set)
            yield sending
        finally:
            server.kill()
            stopped.set()
    publisher.join(30)


def test_an_rtsp_camera_that_falls_silent_or_is_killed_says_so_and_comes_back(
    tmp_path, monkeypatch, talkative
):
    monkeypatch.setattr(newest_frame, "PAUSES", (0.05, 0.2))
    monkeypatch.setattr(newest_frame, "STALLED", 0.4)
    port = free_port()
    lost = f"No picture from the stream at rtsp://127.0.0.1:{port}. Trying again."
    with contextlib.ExitStack() as stack:
        with rtsp_camera(tmp_path, port, 60) as sending:
            assert "user name and password" in refusal(f"rtsp://127.0.0.1:{port}/table?pwd={SECRET}")
            source, frames = stack.enter_context(watching(f"rtsp://me:{SECRET}@127.0.0.1:{port}/table"))
            assert frames[0].picture.mean() == pytest.approx(60, abs=4)
            sending.clear()
            assert until(lambda: source.trouble) == lost
            sending.set()
            goes_on(source, frames)
        assert until(lambda: source.trouble) == lost
        with rtsp_camera(tmp_path, port, 180):
            goes_on(source, frames)
            assert frames[-1].picture.mean() == pytest.approx(180, abs=4)
