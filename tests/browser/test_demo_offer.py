"""The way from the set-up to the demo, and back."""

import ssl
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.helpers import PATIENT, table_without_camera, tap
from web.commands.main import parser
from web.live import demo_process
from web.storage.table_file import write_table


def test_the_demo_is_one_tap_away_keeps_nothing_and_has_a_way_back(station, screens, tmp_path, monkeypatch):
    assert parser().parse_args(demo_process.ARGUMENTS).command == "demo"
    # A table by taps stands in for the demo's video, which the end-to-end tests play.
    table = tmp_path / "other.toml"
    write_table(table_without_camera("mbogo", ["Ann", "Bo"]), table)
    monkeypatch.setattr(demo_process, "ARGUMENTS", ("serve", "--table", table, "--data", tmp_path / "other"))
    (page,) = screens(1)
    home = page.url
    tap(page, "Watch a demo first")
    expect(page.locator("#stage h1")).to_contain_text("Ann", timeout=2 * PATIENT)
    tap(page, "Draw", "Leave the demo")
    expect(page.locator("#setup h1")).to_have_text("Pick a camera")
    assert (page.url, station.log.games(), station.demo._process.wait(60)) == (home, [], 0)


def test_a_tablet_gets_the_demo_over_https_with_the_certificate_that_it_knows(
    station, wifi_server, new_page, tmp_path, monkeypatch
):
    python, flag, code = demo_process.MOTHGUARD
    as_wifi = "from web.http import addresses; addresses.is_loopback = lambda host: host == '127.0.0.1'; "
    monkeypatch.setattr(demo_process, "MOTHGUARD", (python, flag, as_wifi + code))
    (other := tmp_path / "other").mkdir()
    (other / "settings.json").write_text('{"version": 1, "camera": "none"}')
    monkeypatch.setattr(demo_process, "ARGUMENTS", ("serve", "--data", other))
    page = new_page(ignore_https_errors=True)
    page.goto(wifi_server.url)
    home = page.url
    tap(page, "Watch a demo first")
    page.wait_for_url("https://**/#from=*", timeout=2 * PATIENT)
    there = urlsplit(page.url)
    assert ssl.get_server_certificate((there.hostname, there.port)) in wifi_server.certificate.read_text()
    tap(page, "Leave the demo")
    page.wait_for_url(home)
