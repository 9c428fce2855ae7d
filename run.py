"""Sets Mothguard up in `.venv` beside this file, and runs it. It needs nothing but Python, 3.8 or later.

python run.py               sets up a table in the browser, and referees it
python run.py demo          or any other mothguard command: see python run.py --help
python run.py test [ARGS]   the tests, after installing PyTorch and, if there is none, a browser
python run.py setup         installs what the tests and training need, and runs nothing
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = str(ENVIRONMENT / INTERPRETER)
FITS_EVERYWHERE = ">=3.11,<3.14"
MESA = ["libegl1", "libgl1-mesa-dri", "libegl-dev", "libgl-dev"]
"""Debian's packages with which the simulator draws on a machine without a GPU."""
WEBKIT = ["webkit2gtk-driver", "xvfb", "xauth"]
NODE_MODULES = ENVIRONMENT / "node_modules"
PIP_INSTALL = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
IN_PARALLEL = [] if os.name == "nt" else ["--numprocesses", "2", "--dist", "worksteal"]


def find_browser() -> str | None:
    """An installed Chrome, Edge or Chromium."""
    names = [
        "chromium",
        "google-chrome",
        "google-chrome-stable",
        "microsoft-edge",
        "chrome",
        "chromium-browser",
    ]
    names += [
        f"/Applications/{app}.app/Contents/MacOS/{app}"
        for app in ("Google Chrome", "Microsoft Edge", "Chromium")
    ]
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        for program in ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"):
            names += [str(Path(os.environ[variable], program))] if variable in os.environ else []
    return next(filter(None, map(shutil.which, names)), None)


def step(*command: str) -> None:
    # Standard output is kept for the command itself, which may be printing JSON.
    subprocess.run(command, check=True, stdout=sys.stderr)


def apt_install(*packages: str, lean: bool = False) -> bool:
    """False where there is no apt, or no right to use it."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode:
        step("apt-get", "update", "-qq")
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq"]
        step(*apt, *["--no-install-recommends"] * lean, *packages)
    return True


def python_fits() -> bool:
    """onnxruntime has no builds for Python 3.15, nor for 3.14 on Intel Macs."""
    newest = 13 if (sys.platform, platform.machine()) == ("darwin", "x86_64") else 14
    return (3, 11) <= sys.version_info[:2] <= (3, newest)


def make_environment() -> None:
    check = [PYTHON, "-c", "import pip, run; assert run.python_fits()"]
    if os.path.exists(PYTHON) and not subprocess.run(check, cwd=ROOT, capture_output=True).returncode:
        return
    if python_fits():
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        return
    print(f"Python {platform.python_version()} cannot run Mothguard. Getting one that can.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(scratch, with_pip=True, symlinks=os.name != "nt")
        helper = str(Path(scratch, INTERPRETER))
        step(helper, "-m", *PIP_INSTALL, "uv")
        # uv takes a Python that is installed, and otherwise downloads one.
        step(helper, "-m", "uv", "venv", "--seed", "--clear", "--python", FITS_EVERYWHERE, str(ENVIRONMENT))


def install(name: str) -> None:
    lock, stamp = ROOT / "locks" / f"{name}.txt", ENVIRONMENT / f"installed-{name}"
    wanted = hashlib.sha256(
        lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    ).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This is needed once.", file=sys.stderr)
    make_environment()
    pip = [PYTHON, "-m", *PIP_INSTALL]
    step(*pip, "--requirement", str(lock))
    step(*pip, "--no-deps", "--editable", str(ROOT))
    if subprocess.run([PYTHON, "-c", "import cv2"], capture_output=True).returncode:
        apt_install("libgl1", "libglib2.0-0")
    stamp.write_text(wanted)


def install_browser_tables() -> None:
    """What the check for Safari 14 needs. Without Node, that test is skipped."""
    wanted, stamp = (ROOT / "locks" / "node.txt").read_text(), ENVIRONMENT / "installed-node"
    if (npm := shutil.which("npm")) and not (stamp.exists() and stamp.read_text() == wanted):
        step(
            npm,
            "install",
            "--silent",
            "--no-save",
            "--ignore-scripts",
            "--prefix",
            str(ENVIRONMENT),
            *wanted.split(),
        )
        stamp.write_text(wanted)


def set_up_tests() -> None:
    install("dev")
    apt_install(*MESA, *WEBKIT, *([] if shutil.which("npm") else ["npm"]), lean=True)
    install_browser_tables()
    if not find_browser() and not apt_install("chromium"):
        step(PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list[str]) -> None:
    if arguments[:1] in (["test"], ["setup"]):
        set_up_tests()
        if arguments[0] == "setup":
            return
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *(arguments[1:] or IN_PARALLEL)]
    else:
        is_new = not (ENVIRONMENT / "installed-run").exists()
        install("run")
        command = [str(Path(PYTHON).with_name("mothguard")), *arguments]
        if is_new:
            subprocess.run([command[0], "launcher"], stdout=sys.stderr)
    if os.name == "nt":
        signal.signal(signal.SIGINT, lambda *_: None)  # the child hears Ctrl+C too
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped at: {' '.join(error.cmd)}\nCheck the message above, and run this again.")
