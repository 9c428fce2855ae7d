"""Every script and style has to run on Safari 14.0. This takes a second or two, and opens no browser."""

import os
import subprocess
from pathlib import Path

import pytest

from run import NODE_MODULES, ROOT


def faults_in(*files):
    if not NODE_MODULES.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Node, and then: python run.py setup")
    command = ["node", Path(__file__).with_suffix(".cjs").with_stem("safari_14"), *files]
    return subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(NODE_MODULES)}, text=True)


def test_the_scripts_and_styles_use_nothing_newer():
    """In a style, put a declaration that Safari 14 knows before the new one, or use @supports."""
    files = [
        it for top in ("web", "referee") for it in (ROOT / top).rglob("*") if it.suffix in (".js", ".css")
    ]
    assert len(files) > 25
    faults = faults_in(*files)
    assert not faults, faults


TOO_NEW = {
    "js": [
        "AbortSignal.timeout(1);",
        "await fetch('/');",
        "[1].at(-1);",
        "[1].findLast(Boolean);",
        "Object.hasOwn({}, 'a');",
        "structuredClone({});",
        "crypto.randomUUID();",
        "navigator.wakeLock.request();",
        "new OscillatorNode();",
        "Object.assign(document.body, { popover: 'auto' });",
        "/(?<=a)b/;",
        "class A { #b() {} }",
    ],
    "css": [
        "a { height: 100dvh; }",
        "a { inset: 0; }",
        "a { aspect-ratio: 1; }",
        "a { user-select: none; }",
        "a { justify-content: start; }",
        "a { color: color-mix(in srgb, red, blue); }",
        "a { --tall: 1vh; --tall: 1dvh; }",
        "a:has(b) { top: 0; }",
        "a:hover, a:focus-visible { top: 0; }",
        "a { & b { top: 0; } }",
        "@container (min-width: 1px) { a { top: 0; } }",
        "@media (width < 1px) { a { top: 0; } }",
    ],
}
OLD_ENOUGH = {
    "js": ["navigator.wakeLock?.request();", "let a = { at: 1 }; a.at ??= a?.b;"],
    "css": ["a { height: 100vh; height: 100dvh; }", "@supports (inset: 0) { a { inset: 0; } }"],
}


def test_the_check_tells_new_from_old(tmp_path):
    files = {}
    for kind in ("js", "css"):
        for number, text in enumerate(TOO_NEW[kind] + OLD_ENOUGH[kind]):
            (files.setdefault(text, tmp_path / f"{number}.{kind}")).write_text(text)
    faults = faults_in(*files.values())
    assert [text for text, file in files.items() if f"{file}:" in faults] == TOO_NEW["js"] + TOO_NEW["css"]
