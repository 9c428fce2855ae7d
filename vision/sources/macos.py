"""What macOS asks of a program that uses a camera. On other systems these do nothing."""

import importlib
import os
import sys
import tempfile
import threading
import time

from referee.errors import InputError

ANSWER_WITHIN = 50.0
"""Seconds that the permission dialog is waited for. The page waits 60 for an answer."""
ALLOW = "allow your terminal in System Settings > Privacy & Security > Camera"


def is_mac() -> bool:
    return sys.platform == "darwin"


def load_video_libraries() -> None:
    """OpenCV and av each bring FFmpeg's camera classes, and macOS warns of twins. We use neither's."""
    if not is_mac():
        return
    with tempfile.TemporaryFile() as said, open(os.dup(2), "wb") as terminal:
        os.dup2(said.fileno(), 2)
        try:
            for library in ("cv2", "av"):
                importlib.import_module(library)
        finally:
            os.dup2(terminal.fileno(), 2)
            said.seek(0)
            terminal.writelines(
                line for line in said if not (line.startswith(b"objc[") and b"libavdevice" in line)
            )


def notice_replugs() -> None:
    """macOS updates its list of cameras only while the main thread's run loop turns, so call this often."""
    if is_mac() and threading.current_thread() is threading.main_thread():
        from AVFoundation import NSDate, NSRunLoop

        NSRunLoop.mainRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(0.02))


def ask_for_camera() -> None:
    """OpenCV would show the dialog too, but gives up before anyone can answer it."""
    if not is_mac():
        return
    import AVFoundation

    devices, video = AVFoundation.AVCaptureDevice, AVFoundation.AVMediaTypeVideo
    if devices.authorizationStatusForMediaType_(video) == AVFoundation.AVAuthorizationStatusNotDetermined:
        print("macOS asks whether your terminal may use the camera. Choose Allow.", file=sys.stderr)
        answered, until = threading.Event(), time.monotonic() + ANSWER_WITHIN
        devices.requestAccessForMediaType_completionHandler_(video, lambda _: answered.set())
        while not answered.wait(0.1) and time.monotonic() < until:
            notice_replugs()
    if devices.authorizationStatusForMediaType_(video) != AVFoundation.AVAuthorizationStatusAuthorized:
        raise InputError(f"macOS does not let me use the camera. Answer its question, or {ALLOW}.")


def stop_center_stage() -> None:
    """It pans and zooms after faces. A program may switch it off only once it has taken control of it."""
    if not is_mac():
        return
    import AVFoundation

    devices = AVFoundation.AVCaptureDevice
    if hasattr(devices, "setCenterStageControlMode_"):  # since macOS 12.3
        devices.setCenterStageControlMode_(AVFoundation.AVCaptureCenterStageControlModeApp)
        devices.setCenterStageEnabled_(False)
