"""Videos as phones, webcams and browsers write them."""

import itertools
import re
import time
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from referee.errors import InputError
from tests.support.helpers import looks
from vision.sources.open_source import Frame, Recording, open_source
from vision.sources.split_recording import SplitRecording

# Felt, paper, red and blue ink, skin, black, yellow and wood, in BGR.
PATCHES = [(60, 110, 30), (235, 240, 240), (40, 30, 200), (170, 70, 30)]
PATCHES += [(130, 160, 215), (25, 25, 25), (40, 200, 230), (50, 90, 140)]
TABLE = np.array(PATCHES, np.uint8).reshape(2, 4, 3).repeat(48, 0).repeat(32, 1)
EVEN = [n / 30 for n in range(30)]
OPTIONS = {
    "libx264": {"preset": "veryfast", "crf": "12"},
    "libx265": {"preset": "ultrafast", "crf": "12", "x265-params": "log-level=none:pools=none"},
    "libvpx": {"deadline": "realtime", "crf": "6", "b": "2M"},
    "libvpx-vp9": {"deadline": "realtime", "crf": "6", "b": "2M"},
    "mjpeg": {"qmax": "3"},
}
FASTSTART, FRAGMENTS = {"movflags": "faststart"}, {"movflags": "empty_moov", "frag_duration": "200000"}
BROWSER = {"live": "1"}


def drawn(index):
    """A bar along the bottom tells the frame's number."""
    picture = TABLE.copy()
    picture[88:] = 0
    picture[88:, : 4 * (index % 32)] = 255
    return picture


def number(picture):
    return round((picture[92, :, 1] > 128).sum() / 4)


def colour_error(picture):
    return np.abs(picture[24::48, 16::32].astype(int) - TABLE[24::48, 16::32]).max()


def write(
    path, codec="libx264", times=EVEN, draw=drawn, muxer=None, turn=0, pixels="yuv420p", flips=None, **tags
):
    tick = Fraction(1, 30 if path.suffix == ".avi" else 3000)
    with av.open(str(path), "w", options=muxer or {}) as file:
        stream = file.add_stream(codec, 30, OPTIONS[codec])
        encoder = stream.codec_context
        encoder.height, encoder.width = draw(0).shape[:2]
        encoder.pix_fmt, encoder.time_base = "yuvj420p" if codec == "mjpeg" else pixels, tick
        for tag, value in tags.items():
            setattr(encoder, tag, value)
        if turn or flips:
            stream.set_display_rotation(turn, **(flips or {}))
        matrix = {1: "ITU709", 9: "BT2020"}.get(tags.get("colorspace"))
        for index, t in enumerate(times):
            picture = draw(index)
            frame = av.VideoFrame.from_ndarray(picture, "bgr24" if picture.itemsize == 1 else "bgr48le")
            frame = frame.reformat(format=encoder.pix_fmt, dst_colorspace=matrix)
            frame.pts, frame.time_base = round(t / tick), tick
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def as_opencv_reads(path):
    capture = cv2.VideoCapture(str(path))
    capture.grab()
    while (picture := capture.read()[1]) is not None:
        yield Frame(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, picture)


def assert_same(frames, others):
    for frame, other in zip(frames, others, strict=True):
        assert frame.t == pytest.approx(other.t, abs=1e-9)
        assert np.array_equal(frame.picture, other.picture)


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("plain.mp4", {}),
        ("Spieleabend bei Zoë, 100%d 游戏.mp4", {}),
        ("android.mp4", {"colorspace": 1, "color_trc": 1, "color_primaries": 1}),
        ("iphone.mov", {"codec": "libx265"}),
        ("ten-bits.mov", {"codec": "libx265", "pixels": "yuv420p10le"}),
        ("left.mp4", {"turn": 90, "draw": lambda n: np.rot90(drawn(n), -1).copy()}),
        ("right.mp4", {"turn": -90, "draw": lambda n: np.rot90(drawn(n), 1).copy()}),
        ("upside-down.mp4", {"turn": 180, "draw": lambda n: np.rot90(drawn(n), 2).copy()}),
        ("fragments.mp4", {"muxer": FRAGMENTS}),
        ("vp9.webm", {"codec": "libvpx-vp9"}),
        ("webcam.avi", {"codec": "mjpeg"}),
        ("late.mp4", {"times": [7 + t for t in EVEN]}),
        ("late.mkv", {"times": [7 + t for t in EVEN]}),
        ("late.ts", {"times": [3600 + t for t in EVEN]}),
    ],
)
def test_every_kind_of_file_gives_the_same_table_at_the_same_times(tmp_path, name, how):
    recording = Recording(write(tmp_path / name, **how))
    frames = list(recording.frames())
    assert [number(frame.picture) for frame in frames] == [1, *range(3, 30, 3)]
    assert [frame.t for frame in frames] == pytest.approx([EVEN[1], *EVEN[3::3]], abs=0.001)
    assert max(colour_error(frame.picture) for frame in frames) <= 8
    assert {frame.came for frame in frames} == {0}
    assert recording.seconds == pytest.approx(1, abs=0.1)
    assert recording.granted == "128x96 at 30 frames a second"
    assert (recording.flaws, recording.trouble) == ("", "The video has ended.")


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.avi", "libx264"), ("b.avi", "mjpeg")])
def test_frames_are_those_that_opencv_reads(tmp_path, name, codec):
    path = write(tmp_path / name, codec)
    assert_same(
        itertools.islice(Recording(path).frames(), 9), itertools.islice(looks(as_opencv_reads(path)), 9)
    )


@pytest.mark.parametrize(
    ("name", "size", "seconds"), [("portrait-variable-rate", "360x640", 25), ("upside-down", "640x360", 17.5)]
)
def test_a_phones_video_is_upright_and_keeps_its_own_times(shared, name, size, seconds):
    path = shared / f"data/phone/{name}.mp4"
    recording = Recording(path)
    frames = list(recording.frames())
    assert_same(frames[:5], itertools.islice(looks(as_opencv_reads(path)), 5))
    assert (recording.seconds, frames[-1].t) == pytest.approx((seconds, seconds), abs=0.15)
    assert (recording.granted, recording.flaws) == (f"{size} at 30 frames a second", "")


def light_in(primaries, gamma, picture):
    """Linear light with other primaries, worked out from their places in the CIE diagram."""

    def to_xyz(corners):
        columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in corners]).T
        return columns * np.linalg.solve(columns, (0.9505, 1, 1.089))

    bt709 = to_xyz([(0.15, 0.06), (0.3, 0.6), (0.64, 0.33)])
    return np.maximum((picture / 255) ** gamma @ np.linalg.solve(to_xyz(primaries), bt709).T, 0)


BT2020, P3 = [(0.131, 0.046), (0.17, 0.797), (0.708, 0.292)], [(0.15, 0.06), (0.265, 0.69), (0.68, 0.32)]


def hlg(picture):
    light = 0.265 * light_in(BT2020, 2, picture)
    bright = 0.17883277 * np.log(np.maximum(12 * light - 0.28466892, 1e-6)) + 0.55991073
    return np.where(light <= 1 / 12, np.sqrt(3 * light), bright)


def pq(picture):
    root = (light_in(BT2020, 2.4, picture) * 203 / 10000) ** (2610 / 16384)
    return ((3424 + 77216 * root) / (4096 + 76544 * root)) ** (2523 / 32)


@pytest.mark.parametrize(
    ("signal", "transfer", "primaries"),
    [(hlg, 18, 9), (pq, 16, 9), (lambda picture: light_in(P3, 2.4, picture) ** (1 / 2.4), 1, 12)],
    ids=["HLG", "PQ", "P3"],
)
def test_hdr_comes_out_in_the_colours_of_the_original(tmp_path, signal, transfer, primaries):
    picture = (signal(TABLE) * 65535).round().astype(np.uint16)
    tags = {"color_trc": transfer, "color_primaries": primaries, "colorspace": 9 if primaries == 9 else 1}
    path = write(tmp_path / "hdr.mov", "libx265", EVEN[:3], lambda _: picture, pixels="yuv420p10le", **tags)
    assert colour_error(picture >> 8) > 20
    assert colour_error(next(Recording(path).frames()).picture) <= 10


def test_a_variable_rate_keeps_each_frames_own_time(tmp_path):
    times = [0, 0.02, 0.04, 0.25, 0.27, 0.5, 2.5, 2.52, 2.61]
    recording = Recording(write(tmp_path / "dim.mp4", times=times))
    seen = {number(frame.picture): round(frame.t, 3) for frame in recording.frames()}
    assert seen == {index: times[index] for index in (1, 3, 5, 6, 8)}
    assert recording.cut_off is None


def test_time_runs_on_through_joined_files_of_two_sizes(tmp_path):
    first = write(tmp_path / "1.ts", times=EVEN + [1 + t for t in EVEN])
    second = write(tmp_path / "2.ts", draw=lambda n: cv2.resize(drawn(n), (256, 192)))
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    frames = list(Recording(tmp_path / "both.ts").frames())
    assert (frames[-1].t, number(frames[-1].picture)) == pytest.approx((2.9, 27))
    assert {frame.picture.shape for frame in frames} == {TABLE.shape}


RECORD = """async () => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 128, height: 96});
    const pen = canvas.getContext("2d"), parts = [];
    const recorder = new MediaRecorder(canvas.captureStream(), {mimeType: "video/webm"});
    pen.fillStyle = "rgb(30 110 60)";
    setInterval(() => pen.fillRect(0, 0, 128, 96), 30);
    recorder.start(100);
    await new Promise(done => recorder.ondataavailable = event => parts.push(event.data) == 6 && done());
    await new Promise(done => { recorder.onstop = done; recorder.stop(); });
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}"""


def test_a_browsers_recording_has_no_length_and_is_whole_all_the_same(tmp_path, page):
    path, recorded = tmp_path / "browser.webm", bytes(page.evaluate(RECORD))
    path.write_bytes(recorded)
    recording = Recording(path)
    frames = list(recording.frames())
    assert (recording.seconds, recording.flaws) == (None, "")
    assert len(frames) > 1
    assert frames[-1].picture.mean((0, 1)) == pytest.approx(PATCHES[0], abs=6)
    path.write_bytes(recorded[:-3])
    recording = Recording(path)
    assert list(recording.frames())
    assert "cut off" in recording.cut_off


def grainy(index):
    """So that the pictures, and not the header, fill the file."""
    return cv2.add(drawn(index), np.random.default_rng(index).integers(0, 40, TABLE.shape, np.uint8))


@pytest.mark.parametrize(
    ("name", "codec", "muxer"),
    [
        ("index-first.mp4", "libx264", FASTSTART),
        ("fragments.mp4", "libx264", FRAGMENTS),
        ("webcam.avi", "mjpeg", None),
        ("whole.webm", "libvpx", None),
        ("endless.webm", "libvpx", BROWSER),
    ],
)
def test_a_cut_off_file_plays_as_far_as_it_goes_and_says_so(tmp_path, name, codec, muxer):
    path = write(tmp_path / name, codec, draw=grainy, muxer=muxer)
    whole = Recording(path)
    all_frames = list(whole.frames())
    assert whole.cut_off is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    recording = Recording(path)
    frames = list(recording.frames())
    assert 4 <= len(frames) < len(all_frames)
    assert_same(frames[:-1], all_frames[: len(frames) - 1])
    assert f"{name} is cut off or damaged after 0:00. Copy it again" in recording.cut_off
    assert recording.trouble == recording.cut_off


def test_a_copy_that_ends_in_zeros_is_cut_off_but_one_with_a_hole_or_a_trailer_is_not(tmp_path):
    path = write(tmp_path / "a.mp4", times=[n / 10 for n in range(40)], draw=grainy, muxer=FASTSTART)
    whole = path.read_bytes()
    half = len(whole) // 2

    def played(contents):
        path.write_bytes(contents)
        recording = Recording(path)
        return list(recording.frames())[-1].t, recording.cut_off

    assert "cut off or damaged" in played(whole[:half].ljust(len(whole), b"\0"))[1]
    assert played(whole[:half] + bytes(half // 5) + whole[half + half // 5 :]) == (pytest.approx(3.9), None)
    assert played(whole + b"notes that a phone appends") == (pytest.approx(3.9), None)


@pytest.mark.parametrize("junk", [bytes, lambda n: np.random.default_rng(0).bytes(n)], ids=["zeros", "noise"])
@pytest.mark.parametrize(
    ("name", "codec", "muxer"),
    [
        ("index-first.mp4", "libx264", FASTSTART),
        ("fragments.mp4", "libx264", FRAGMENTS),
        ("iphone.mov", "libx265", FASTSTART),
        ("webcam.avi", "mjpeg", None),
        ("whole.webm", "libvpx", None),
        ("endless.webm", "libvpx-vp9", BROWSER),
        ("camcorder.ts", "libx264", None),
    ],
)
def test_damage_in_the_middle_is_reported_with_its_place(tmp_path, name, codec, muxer, junk):
    times = [n / 10 for n in range(60)]
    path = write(tmp_path / name, codec, times, grainy, muxer, gop_size=10)
    whole = path.read_bytes()
    half = len(whole) // 2

    def played(contents):
        path.write_bytes(contents)
        recording = Recording(path)
        assert list(recording.frames())
        return recording

    assert played(whole).flaws == ""
    holed = played(whole[:half] + junk(half // 5) + whole[half + half // 5 :])
    assert re.search(f"{name} is (damaged near|cut off or damaged after) 0:0[23]", holed.flaws)
    assert holed.trouble == holed.flaws


@pytest.mark.parametrize(
    ("name", "how", "shape"),
    [
        ("wide.mp4", {"sample_aspect_ratio": Fraction(4, 3)}, (96, 171)),
        ("narrow.mkv", {"sample_aspect_ratio": Fraction(3, 4)}, (96, 96)),
        ("turned.mp4", {"sample_aspect_ratio": Fraction(2), "turn": 90}, (256, 96)),
        ("nonsense.mp4", {"sample_aspect_ratio": Fraction(50)}, (96, 128)),
    ],
)
def test_pixels_come_out_square(tmp_path, name, how, shape):
    assert next(Recording(write(tmp_path / name, **how)).frames()).picture.shape[:2] == shape


def test_an_anamorphic_clip_shows_the_table_as_it_was_set_up(shared):
    squeezed = next(Recording(shared / "data/field/anamorphic.mp4").frames()).picture
    plain = next(Recording(shared / "data/staged/moths-1.mp4").frames()).picture
    assert squeezed.shape[1] / squeezed.shape[0] == pytest.approx(16 / 9, abs=0.01)
    assert cv2.absdiff(cv2.resize(squeezed, plain.shape[1::-1]), plain).mean() < 5


def test_a_title_that_is_not_utf8_does_no_harm(tmp_path):
    path = write(tmp_path / "a.avi", "mjpeg")
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Zoë!".encode("cp1252"), 1))
    assert len(list(Recording(path).frames())) == 10


def test_what_cannot_be_played_is_refused_with_its_cause(tmp_path):
    whole = write(tmp_path / "whole.mp4", draw=grainy).read_bytes()
    with av.open(str(tmp_path / "sound.m4a"), "w") as file:
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        silence.sample_rate, stream = 8000, file.add_stream("aac", 8000)
        file.mux(stream.encode(silence) + stream.encode(None))
    for name, contents, cause in [
        ("no-index.mp4", whole[: len(whole) // 2], "is cut off, and lacks the index .* Copy it again"),
        ("half-an-index.mp4", whole[: whole.index(b"moov") + 200], "is cut off"),
        ("empty.mp4", b"", "not a video"),
        ("photo.jpg", cv2.imencode(".jpg", TABLE)[1].tobytes(), "not a video"),
        ("notes.txt", b"no video\n" * 500, "not a video"),
        ("unknown-codec.mp4", whole.replace(b"avc1", b"zzzz"), "not a video"),
        ("sound.m4a", (tmp_path / "sound.m4a").read_bytes(), "not a video"),
    ]:
        (tmp_path / name).write_bytes(contents)
        with pytest.raises(InputError, match=cause):
            Recording(tmp_path / name)


def test_a_file_as_a_camera_plays_at_its_own_pace_until_it_is_closed(tmp_path):
    source, began = open_source(str(write(tmp_path / "a.mp4"))), time.monotonic()
    frames = source.frames()
    first, _, third = itertools.islice(frames, 3)
    assert began <= first.came <= third.came <= time.monotonic()
    assert third.came - began >= third.t - first.t - 0.02
    source.close()
    assert not list(frames)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize(("flip", "axis"), [("hflip", 1), ("vflip", 0)])
def test_a_display_matrix_that_mirrors_is_honoured(tmp_path, turn, flip, axis):
    def stored(index):
        return np.rot90(np.flip(drawn(index), axis), -turn // 90).copy()

    path = write(tmp_path / "it.mp4", times=EVEN[:3], draw=stored, turn=turn, flips={flip: True})
    assert colour_error(next(Recording(path).frames()).picture) < 12


@pytest.mark.parametrize("name", ["it.ts", "it.m2ts"])
def test_a_transport_stream_that_is_cut_off_says_so(tmp_path, name):
    def noisy(index):
        return np.random.default_rng(index).integers(0, 255, TABLE.shape, np.uint8)

    path = write(tmp_path / name, times=[n / 30 for n in range(60)], draw=noisy)
    whole, packet = path.read_bytes(), 188 if name == "it.ts" else 192
    half = (len(whole) // packet // 2 + 25) * packet
    for kept in (len(whole), half + 100, half):
        path.write_bytes(whole[:kept])
        assert len(list((video := Recording(path)).frames())) > 5
        assert ("cut off" in video.flaws) == (kept < len(whole))


def test_a_split_recording_has_the_frames_and_times_of_the_whole(tmp_path):
    parts = [
        write(tmp_path / f"{n}.mp4", times=EVEN[:15], draw=lambda it, n=n: drawn(it + n)) for n in (0, 15)
    ]
    frames = list((video := SplitRecording(parts)).frames())
    assert [it.t for it in frames] == pytest.approx([number(it.picture) / 30 for it in frames], abs=1e-3)
    assert (len(frames), video.seconds) == (10, pytest.approx(1))
    with pytest.raises(InputError, match="no video file"):
        SplitRecording([*parts, tmp_path / "3.mp4"])
