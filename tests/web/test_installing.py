"""Setting up on systems that are not this one. `.ci/installs` does the real installs."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

import run
from models import MATCHER, WEIGHTS
from referee.errors import InputError
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.networks.ultralytics_loader import import_ultralytics, load_checkpoint
from web.commands import launcher
from web.commands.main import main

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


@pytest.mark.parametrize(
    ("system", "machine", "fitting"),
    [
        ("linux", "x86_64", [11, 12, 13, 14]),
        ("win32", "AMD64", [11, 12, 13, 14]),
        ("darwin", "arm64", [11, 12, 13, 14]),
        ("darwin", "x86_64", [11, 12, 13]),
    ],
)
def test_a_python_that_cannot_run_it_has_uv_get_another(monkeypatch, tmp_path, system, machine, fitting):
    made, steps = [], []
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(run, "PYTHON", str(tmp_path / ".venv/bin/python"))
    monkeypatch.setattr(run.venv, "create", lambda folder, **_: made.append(folder))
    monkeypatch.setattr(run, "step", lambda *command: steps.append(" ".join(command)))
    monkeypatch.setattr(run.platform, "machine", lambda: machine)
    for minor in range(8, 17):
        made.clear(), steps.clear()
        monkeypatch.setattr(
            run, "sys", SimpleNamespace(platform=system, version_info=(3, minor), stderr=None)
        )
        run.make_environment()
        if minor in fitting:
            assert (made, steps) == ([run.ENVIRONMENT], [])
        else:
            assert steps[-1].endswith(f"uv venv --seed --clear --python >=3.11,<3.14 {run.ENVIRONMENT}")


def test_the_python_that_comes_with_a_mac_can_read_the_set_up():
    ast.parse(Path(run.__file__).read_text(), feature_version=(3, 8))


def test_only_training_brings_pytorch():
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text())["project"]
    for text in (str(project["dependencies"]), (run.ROOT / "locks/run.txt").read_text()):
        assert "onnxruntime" in text and "torch" not in text and "ultralytics" not in text


@pytest.mark.parametrize("load", [lambda: Detector(WEIGHTS), lambda: Matcher(MATCHER)])
def test_windows_without_visual_cpp_is_told_so_and_not_that_the_weights_are_bad(monkeypatch, tmp_path, load):
    said = (
        "DLL load failed while importing onnxruntime_pybind11_state: The specified module could not be found."
    )
    (tmp_path / "onnxruntime.py").write_text(f"raise ImportError({said!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match=r"DLL load failed.*Visual C\+\+ runtime.*winget install"):
        load()


def test_on_an_intel_mac_a_test_that_needs_pytorch_is_skipped(tmp_path):
    (tmp_path / "test_it.py").write_text("def test_a(): import torch\ndef test_b(): import absent\n")
    code = """if True:
        import platform, pytest, sys
        from importlib.machinery import PathFinder
        find = PathFinder.find_spec
        PathFinder.find_spec = lambda name, *more: None if name == "torch" else find(name, *more)
        here, sys.platform, platform.machine = sys.platform, "darwin", lambda: "x86_64"
        import tests.support.without_torch
        sys.platform = here
        pytest.main(["-q", "--rootdir", sys.argv[1], sys.argv[1]])"""
    said = subprocess.check_output([sys.executable, "-c", code, tmp_path], cwd=run.ROOT, text=True)
    assert "1 failed, 1 skipped" in said


@posix
def test_a_macs_launcher_starts_a_program_with_any_path(tmp_path):
    program = tmp_path / 'Zoë\'s $HOME 100% "games"'
    program.write_text("#!/bin/sh\necho started\n")
    program.chmod(0o755)
    name, text = launcher.launcher("darwin", str(program))
    assert (name, subprocess.check_output(["sh", "-c", text])) == ("Mothguard.command", b"started\n")


def test_the_other_launchers_quote_their_program():
    assert launcher.launcher("win32", r"C:\Zoë 100%\python.exe") == (
        "Mothguard.cmd",
        '@chcp 65001 >nul\r\n@"C:\\Zoë 100%%\\python.exe" -P -m web.commands || pause\r\n',
    )
    entry = launcher.launcher("linux", "/a b/$5 100%/python")[1]
    assert '\nExec="/a b/\\\\$5 100%%/python" -P -m web.commands\n' in entry


@posix
def test_the_launcher_starts_mothguard_beside_a_folder_called_web(tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "web/__init__.py").touch()
    script = launcher.launcher("darwin", sys.executable)[1].strip() + " --help"
    assert "A camera referee" in subprocess.check_output(["sh", "-c", script], cwd=tmp_path, text=True)


@pytest.mark.parametrize("error", [ImportError, InputError], ids=["opencv", "onnxruntime"])
def test_a_dll_that_does_not_load_may_also_be_blocked(monkeypatch, capsys, error):
    def blocked(_):
        raise error("DLL load failed: An Application Control policy has blocked this file. Visual C++")

    monkeypatch.setattr(launcher, "run", blocked)
    assert main(["launcher"]) == 1
    assert "Smart App Control" in capsys.readouterr().err


def test_weights_load_from_a_folder_with_an_apostrophe_and_nothing_is_asked_of_github(monkeypatch, tmp_path):
    downloads, asked = import_ultralytics().utils.downloads, []
    monkeypatch.setattr(downloads, "get_github_assets", lambda *it: asked.append(it) or ("", []))
    monkeypatch.setattr(downloads, "safe_download", lambda **it: asked.append(it))
    (folder := tmp_path / "O'Neil").mkdir()
    model, _ = load_checkpoint(Path(shutil.copy(WEIGHTS.with_suffix(".pt"), folder)), "cpu")
    with pytest.raises(FileNotFoundError):
        load_checkpoint(folder / "yolo11n.pt", "cpu")
    assert model.names and asked == []


@pytest.mark.skipif(sys.platform != "linux", reason="would write to the real desktop")
def test_the_launcher_is_left_on_the_desktop_and_in_the_menu(monkeypatch, tmp_path, capsys):
    (tmp_path / "Desktop").mkdir()
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})
    assert launcher.run(None) == 0
    said = capsys.readouterr().out
    for folder in ("Desktop", ".local/share/applications"):
        left = tmp_path / folder / "mothguard.desktop"
        assert os.access(left, os.X_OK) and str(left) in said
        assert os.access(left.read_text().partition('Exec="')[2].partition('"')[0], os.X_OK)
