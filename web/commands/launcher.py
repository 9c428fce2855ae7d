"""`mothguard launcher`: leaves a file to double-click, so that an evening needs no typing."""

import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path

import platformdirs

ICON = Path(__file__).parents[1] / "static" / "moth.svg"
MOTHGUARD = "-P -m web.commands"
"""Smart App Control blocks the generated mothguard.exe. With -P, no folder on the desktop passes for ours."""


def run(_: Namespace) -> int:
    name, text = launcher(sys.platform, sys.executable)
    desktop = platformdirs.user_desktop_path()
    folders = [desktop] if desktop.is_dir() else []
    if sys.platform == "linux":  # many a Linux desktop shows no files, but each has a menu
        folders.append(platformdirs.user_data_path("applications", ensure_exists=True))
    for folder in folders or [Path.home()]:
        (folder / name).write_bytes(text.encode())
        (folder / name).chmod(0o755)
        print(f"From now on, this starts Mothguard: {folder / name}")
    return 0


def launcher(system: str, python: str) -> tuple[str, str]:
    """Its name and its text. Each opens a terminal, which shows the QR code and what may go wrong."""
    if system == "win32":
        # Without chcp, a name with an accent is misread.
        return "Mothguard.cmd", f'@chcp 65001 >nul\r\n@"{python.replace("%", "%%")}" {MOTHGUARD} || pause\r\n'
    if system == "darwin":
        return "Mothguard.command", f"#!/bin/sh\nexec {shlex.quote(python)} {MOTHGUARD}\n"
    # A desktop entry is unescaped twice: as a string, and then as a command.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Mothguard",
        f'Exec="{quoted}" {MOTHGUARD}',
        f"Icon={ICON}",
    ]
    return "mothguard.desktop", "\n".join([*lines, "Terminal=true", "Categories=Game;", ""])
