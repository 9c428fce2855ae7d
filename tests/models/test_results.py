"""The command that writes the tables of docs/results.md."""

import re

from models.lab.results.__main__ import PAGE, TABLES
from models.lab.results.page import with_table


def test_the_command_writes_every_table_of_the_page():
    text = PAGE.read_text("utf-8")
    assert re.findall(r"^<!-- table: (\S+) -->$", text, re.M) == list(TABLES)
    assert "|---|" not in re.sub(r"<!-- table: .*?<!-- end -->", "", text, flags=re.S)


def test_a_table_is_replaced_and_the_rest_stays():
    page = "Before\n<!-- table: a -->\nold\n<!-- end -->\n<!-- table: b -->\nkept\n<!-- end -->\n"
    assert with_table(page, "a", [("Clip", "Moves"), ("low", 3)]) == page.replace(
        "old\n", "\n| Clip | Moves |\n|---|---|\n| low | 3 |\n\n"
    )
