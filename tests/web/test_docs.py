"""The examples in the docs work, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from referee.rules.game_text import read_game
from web.commands.main import main, parser
from web.storage.table_file import read_table

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def found(pattern):
    examples = [it for text in PAGES.values() for it in re.findall(pattern, text, re.M | re.S)]
    assert examples
    return examples


def test_game_text_is_judged_without_a_foul():
    for text in found(r"^```text\n(game .*?)^```"):
        assert read_game(text).judge()["fouls"] == []


def test_table_files_open(tmp_path):
    for text in found(r"^```toml\n(.*?)^```"):
        (tmp_path / "table.toml").write_text(text, "utf-8")
        assert read_table(tmp_path / "table.toml").layout


@pytest.mark.parametrize("command", found(r"^    mothguard ([a-z][^\n]*)"))
def test_commands_are_understood_and_printing_runs(command, tmp_path, monkeypatch):
    """The others need a family's own photos or camera."""
    words = shlex.split(command, comments=True)
    options = parser().parse_args(words)
    if words[:2] == ["deck", "print"]:
        monkeypatch.chdir(tmp_path)
        assert main(words) == 0 and options.out.read_bytes().startswith(b"%PDF")


def test_links_lead_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"
