"""Webcams on Linux, Windows and macOS. OpenCV's capture and the system's list of cameras are stand-ins."""

import os
import struct
import subprocess
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from referee.errors import InputError
from tests.support.live_sources import goes_on, until, watching
from vision.sources import macos, newest_frame, webcams
from vision.sources.open_source import open_source
from vision.sources.webcams import list_webcams
from web.commands import doctor
from web.http.server import Server

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
UNASKED, DENIED, ALLOWED = 0, 2, 3


class Device:
    def __init__(self, name="Cam", socket="1-1", level=100, abilities=0x04200001):
        self.name, self.socket, self.level, self.abilities = name, socket, level, abilities
        self.size, self.slow_grabs = (1920, 1080), 0
        self.noisy, self.captures = True, []
        self.opens, self.answers = threading.Event(), threading.Event()
        self.opens.set()
        self.answers.set()


class Capture:
    """Gives 64x48 whatever is asked. Once its device is unplugged, it repeats its last picture."""

    def __init__(self, desk, number, backend, settings=()):
        self.desk, self.backend = desk, backend
        self.device, self.asked = (
            desk.devices.get(number),
            list(zip(settings[::2], settings[1::2], strict=True)),
        )
        self.format = dict(self.asked).get(cv2.CAP_PROP_FOURCC)
        if desk.system.platform == "darwin" and (
            desk.mac.status != ALLOWED or self.device not in desk.mac.seen
        ):
            self.device = None
        if backend == cv2.CAP_DSHOW and self.device and tuple(settings[3::2]) != self.device.size:
            self.format = None
        self.frozen = self.released = False
        self.picture, self.noise = None, np.random.default_rng()
        if self.device:
            self.answers = self.device.answers
            self.device.captures.append(self)
            self.device.opens.wait()

    def set(self, setting, value):
        self.asked.append((setting, value))
        if setting == cv2.CAP_PROP_FOURCC:
            self.format = value
        elif self.backend == cv2.CAP_DSHOW:
            self.format = None

    def get(self, setting):
        return float(self.device.size[setting == cv2.CAP_PROP_FRAME_HEIGHT]) if self.device else 0.0

    def isOpened(self):
        return self.device is not None

    def grab(self):
        if self.device and self.device.slow_grabs:
            self.device.slow_grabs -= 1
            return False
        if self.device and self.backend != cv2.CAP_DSHOW:
            self.wait()
        return self.device is not None

    def retrieve(self):
        if self.backend == cv2.CAP_DSHOW:
            self.wait()
        if not self.frozen:
            noise = self.noise.integers(0, 1 + self.device.noisy, (48, 64, 3), np.uint8)
            self.picture = noise + self.device.level
        return True, self.picture

    def wait(self):
        self.answers.wait()
        self.desk.wait_for_frame()

    def release(self):
        self.released = True


class Mac:
    """AVFoundation. Its cameras are stale, and its dialog unanswered, until the main run loop turns."""

    AVMediaTypeVideo, AVAuthorizationStatusNotDetermined, AVAuthorizationStatusAuthorized = "vide", 0, ALLOWED

    AVCaptureCenterStageControlModeApp = 1

    def __init__(self, desk):
        self.center_stage, self.its_control = True, 0
        self.AVCaptureDevice = self.NSRunLoop = self.NSDate = self
        self.desk, self.seen, self.status = desk, [], ALLOWED
        self.answers, self.on_answer = [], None

    def authorizationStatusForMediaType_(self, _):
        return self.status

    def requestAccessForMediaType_completionHandler_(self, _, handler):
        self.on_answer = handler

    def setCenterStageControlMode_(self, mode):
        self.its_control = mode

    def setCenterStageEnabled_(self, enabled):
        assert self.its_control, "NSInvalidArgumentException"
        self.center_stage = enabled

    def dateWithTimeIntervalSinceNow_(self, seconds):
        return seconds

    def mainRunLoop(self):
        return self

    def runUntilDate_(self, _):
        assert threading.current_thread() is threading.main_thread()
        self.seen = list(self.desk.devices.values())
        if self.on_answer and self.answers and (answer := self.answers.pop(0)):
            self.status = answer
            self.on_answer(answer == ALLOWED)


class Desk:
    def __init__(self, monkeypatch, folder):
        self.devices, self.folder = {}, folder
        self.system = SimpleNamespace(platform="linux", stderr=sys.stderr)
        self.mac = Mac(self)
        monkeypatch.setitem(sys.modules, "AVFoundation", self.mac)
        monkeypatch.setattr(macos, "sys", self.system)
        self.wait_for_frame = lambda: time.sleep(0.02)
        monkeypatch.setattr(webcams, "sys", self.system)
        monkeypatch.setattr(webcams, "SYSFS", str(folder))
        monkeypatch.setattr(cv2, "VideoCapture", lambda *arguments: Capture(self, *arguments))
        monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", self.enumerate)

    def enumerate(self, _):
        linux = self.system.platform == "linux"
        return [
            SimpleNamespace(index=n, name=it.name, path=f"{self.folder}/node{n}" if linux else it.socket)
            for n, it in self.devices.items()
        ]

    def plug(self, *devices, noticed=True):
        """Unplugs all, and numbers these in their order."""
        for capture in (capture for device in self.devices.values() for capture in device.captures):
            capture.frozen = True
        self.devices = {}
        for number, device in enumerate(devices):
            link = self.folder / f"video{number}/device"
            link.parent.mkdir(exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(self.folder / f"usb1/{device.socket}/{device.socket}:1.0")
            (self.folder / f"node{number}").write_bytes(struct.pack("88xI12x", device.abilities))
        self.devices = dict(enumerate(devices))
        if noticed:
            self.mac.seen = list(devices)


@pytest.fixture
def desk(monkeypatch, tmp_path):
    monkeypatch.setattr(webcams, "FROZEN", 0.15)
    monkeypatch.setattr(newest_frame, "PAUSES", (0.05, 0.1))
    return Desk(monkeypatch, tmp_path)


@pytest.mark.parametrize(
    ("system", "backend", "setting"),
    [
        ("linux", cv2.CAP_V4L2, "the group video"),
        ("win32", cv2.CAP_DSHOW, "Settings > Privacy & security > Camera"),
        ("darwin", cv2.CAP_AVFOUNDATION, "System Settings > Privacy & Security > Camera"),
    ],
)
def test_each_system_has_its_backend_and_its_permission(desk, system, backend, setting):
    desk.system.platform = system
    with pytest.raises(InputError, match=f"no picture from camera 0.*{setting}"):
        open_source("0")
    desk.plug(device := Device())
    began = time.monotonic()
    with watching("0") as (_, frames):
        assert began <= frames[0].came <= time.monotonic()
    [capture] = device.captures
    assert capture.backend == backend
    # Nothing else may be set, least of all the exposure.
    mjpg = [(cv2.CAP_PROP_FOURCC, MJPG)]
    size = [(cv2.CAP_PROP_FRAME_WIDTH, 1920), (cv2.CAP_PROP_FRAME_HEIGHT, 1080)]
    assert capture.asked == mjpg + size
    assert capture.format == MJPG
    until(lambda: capture.released)


@pytest.fixture
def clock(monkeypatch):
    """The time that a live source sees, which moves only when a test moves it."""
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(newest_frame, "time", clock)
    return clock


def tick(clock, rate):
    def wait_for_frame():
        clock.now += 1 / rate

    return wait_for_frame


@pytest.mark.parametrize("system", ["linux", "win32"])
def test_the_size_and_rate_that_really_come_are_told(desk, clock, system):
    desk.system.platform, desk.wait_for_frame = system, tick(clock, 24)
    desk.plug(Device())
    with watching("0") as (source, _):
        assert until(lambda: source.granted) == "64x48 at 24 frames a second"
        desk.wait_for_frame = tick(clock, 2.5)
        until(lambda: source.granted == "64x48 at 2.5 frames a second")


@pytest.mark.parametrize(
    ("system", "hangs"), [("win32", "opens"), ("darwin", "opens"), ("darwin", "answers")]
)
def test_opening_times_out_and_lets_go_of_the_camera(desk, monkeypatch, system, hangs):
    monkeypatch.setattr(newest_frame, "OPENING", 0.1)
    desk.system.platform = system
    desk.plug(device := Device())
    getattr(device, hangs).clear()
    with pytest.raises(InputError, match=r"camera 0\. It sent none in 0\.1 seconds\. Plug it in"):
        open_source("0")
    getattr(device, hangs).set()
    until(lambda: device.captures and device.captures[0].released)


def test_a_frozen_picture_is_said_and_the_camera_is_opened_again(desk):
    desk.plug(device := Device())
    with watching("0") as (source, frames):
        desk.devices, device.captures[0].frozen = {}, True
        assert "No picture from camera 0. Its picture has frozen" in until(lambda: source.trouble)
        until(lambda: device.captures[0].released)
        desk.plug(Device(level=200))
        goes_on(source, frames)
        assert frames[-1].picture.min() == 200


def test_a_camera_without_noise_is_opened_again_only_once(desk):
    desk.plug(device := Device())
    device.noisy = False
    with watching("0") as (source, frames):
        until(lambda: len(frames) > 10)
        assert (len(device.captures), source.trouble) == (2, None)


@pytest.mark.parametrize("slept", [0, 3600], ids=["the clock stood", "the clock ran on"])
def test_after_a_sleep_that_leaves_the_driver_hanging_the_camera_comes_back(desk, clock, monkeypatch, slept):
    monkeypatch.setattr(newest_frame, "DEAD", 0.2)
    desk.wait_for_frame = tick(clock, 30)
    desk.plug(device := Device())
    with watching("0") as (source, frames):
        hanging = device.answers
        hanging.clear()
        desk.plug()
        before = frames[-1].t
        until(lambda: setattr(clock, "now", clock.now + slept + 0.1) or source.trouble)
        desk.plug(Device(level=200))
        until(lambda: setattr(clock, "now", clock.now + 0.1) or frames[-1].picture.min() == 200)
        assert frames[-1].t > before + slept
        woke = len(frames)
        hanging.set()
        until(lambda: device.captures[0].released)
        goes_on(source, frames)
        assert {frame.picture.min() for frame in frames[woke:]} == {200}


def test_a_driver_that_always_hangs_does_not_pile_up_threads(desk, monkeypatch):
    desk.plug(device := Device())
    with watching("0") as (source, frames):
        monkeypatch.setattr(newest_frame, "OPENING", 0.01)
        monkeypatch.setattr(newest_frame, "PAUSES", (0.01, 0.01))
        device.opens.clear()
        device.captures[0].frozen = True
        until(lambda: len(device.captures) == 1 + newest_frame.MOST_STUCK)
        time.sleep(0.2)
        assert len(device.captures) == 1 + newest_frame.MOST_STUCK
        monkeypatch.setattr(newest_frame, "OPENING", 15)
        device.opens.set()
        goes_on(source, frames)


def test_windows_is_asked_for_mjpg_again_at_the_size_that_it_grants(desk):
    desk.system.platform = "win32"
    desk.plug(device := Device())
    device.size = 1280, 720
    with watching("0"):
        assert [(it.format, it.released) for it in device.captures] == [(None, True), (MJPG, False)]


@pytest.mark.parametrize(("rate", "slow"), [(10, True), (15, False)])
def test_doctor_judges_the_rate(desk, clock, detector, tmp_path, rate, slow):
    desk.wait_for_frame = tick(clock, rate)
    desk.plug(Device())
    _, says = next(doctor._camera(SimpleNamespace(camera="0", table=None), detector, tmp_path))
    assert f"at {rate} frames" in says and ("too few" in says) == slow


def test_a_mac_waits_for_a_slow_camera_and_stops_center_stage(desk):
    desk.system.platform = "darwin"
    desk.plug(device := Device(level=7))
    device.slow_grabs = 5
    assert (level_of("0"), len(device.captures), desk.mac.center_stage) == (7, 1, False)


def level_of(name):
    with watching(name) as (_, frames):
        return frames[0].picture.min()


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_names_are_unique_and_outlast_a_replug(desk, system):
    desk.system.platform = system
    models = ["C920 Pro", "C920", "Twin", "Twin", "USB Cam/Mic v1.io"]
    devices = [Device(model, f"1-{n}", 10 * n) for n, model in enumerate(models)]
    desk.plug(*devices)
    levels = {name: level_of(name) for name in list_webcams()}
    assert sorted(levels.values()) == [0, 10, 20, 30, 40]
    assert (levels["C920"], level_of("c920  PRO"), level_of("mic")) == (10, 0, 40)
    with pytest.raises(InputError, match=r"fits several cameras.*Twin #"):
        open_source("Twin")
    desk.plug(*reversed(devices))
    assert [(name, level_of(name)) for name in list_webcams()] == list(levels.items())
    desk.plug(devices[3])
    assert level_of(next(name for name in levels if levels[name] == 30)) == 30


def test_linuxs_two_nodes_are_one_camera(desk):
    desk.plug(Device(level=1), Device(level=2), Device("Other", "1-2"), Device("Other", "1-2"))
    desk.devices = dict(reversed(desk.devices.items()))
    assert (list_webcams(), level_of("Cam")) == (["Cam", "Other"], 1)


def test_listing_never_raises(desk, monkeypatch):
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda _: int("no vendor"))
    assert list_webcams() == []


def test_a_named_camera_is_found_under_a_new_number_and_never_mixed_up_with_its_twin(desk):
    mine, twin = Device("Twin", "1-1", 10), Device("Twin", "1-2", 20)
    desk.plug(mine, twin)
    with watching(next(name for name in list_webcams() if level_of(name) == 10)) as (source, frames):
        desk.plug(twin)
        until(lambda: "not plugged in" in (source.trouble or ""))
        desk.plug(twin, Device("Other", "1-4", 30), Device("Twin", "1-3", 10))
        goes_on(source, frames)
    assert {frame.picture.min() for frame in frames} == {10}


def test_the_dead_nodes_of_an_ipu6_laptop_are_not_listed(desk, monkeypatch):
    """A node here is a file that holds its own answer to VIDIOC_QUERYCAP."""
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(fcntl, "ioctl", lambda node, asked, _: {0x80685600: node.read()}[asked])
    dead = [Device(f"Intel IPU6 ISYS Capture {n}", abilities=0x24A00001) for n in range(32)]
    desk.plug(*dead, Device("Logitech C920", "1-2", 7))
    assert (list_webcams(), level_of("Logitech")) == (["Logitech C920"], 7)


def test_a_mac_waits_for_the_answer_to_its_permission_dialog(desk, monkeypatch):
    desk.system.platform, desk.mac.status = "darwin", UNASKED
    desk.plug(Device(level=7))
    with monkeypatch.context() as hurried:
        hurried.setattr(macos, "ANSWER_WITHIN", 0.1)
        with pytest.raises(InputError, match="Answer its question"):
            open_source("Cam")
    desk.mac.answers = [None, None, DENIED]
    with pytest.raises(InputError, match="System Settings > Privacy & Security > Camera"):
        open_source("Cam")
    desk.mac.status, desk.mac.answers = UNASKED, [None, None, ALLOWED]
    assert level_of("Cam") == 7


def test_a_serving_mac_gets_a_replugged_camera_back(desk, station):
    desk.system.platform = "darwin"
    desk.plug(Device(level=10))
    with watching("Cam") as (source, frames), closing(Server("127.0.0.1", 0)) as server:
        desk.plug(Device(level=20), noticed=False)
        until(lambda: source.trouble)

        def quit_once_it_is_back():
            try:
                until(lambda: frames[-1].picture.min() == 20)
            finally:
                server.quitting.set()

        threading.Thread(target=quit_once_it_is_back).start()
        server.run(station, open_browser=False)
        assert frames[-1].picture.min() == 20


def test_a_mac_starts_without_the_warning_of_twin_classes(tmp_path):
    twins = "objc[7]: Class AVFFrameReceiver is implemented in both av/libavdevice and cv2/libavdevice.\n"
    (tmp_path / "cv2.py").write_text("import os; os.write(2, b'Something else.\\n')")
    (tmp_path / "av.py").write_text(f"import os; os.write(2, {twins.encode()})")
    code = "import sys; sys.platform = 'darwin'; import vision, av; print('Later.', file=sys.stderr)"
    path = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | path, capture_output=True, text=True)
    assert done.stderr == "Something else.\nLater.\n"
