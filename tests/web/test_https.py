"""Nothing crosses the Wi-Fi in the clear, and the laptop is never locked out. All of it is on loopback."""

import http.client
import socket
import ssl
import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from werkzeug.test import Client

from referee.errors import InputError
from tests.support.flat_games import demo_table
from tests.support.helpers import free_port, tap
from tests.support.live_sources import until
from tests.web.test_faults import Tablet
from web.http import server as server_module
from web.http.certificate import certificate
from web.http.encrypted_only import for_the_laptop_only
from web.http.server import Server
from web.live import devices
from web.storage.settings import Settings


def test_the_wifi_gets_https_alone_and_the_laptop_plain_http(station, wifi_server, wifi):
    there, own = urlsplit(wifi_server.url), urlsplit(wifi_server.own_url)
    assert (there.scheme, there.hostname, own.scheme, own.hostname) == ("https", wifi, "http", "127.0.0.1")
    assert Tablet(wifi_server.own_url).get("pairing")["url"] == wifi_server.url
    trusting = ssl.create_default_context(cafile=station.data / "phone-camera.pem")
    with closing(http.client.HTTPSConnection(there.netloc, context=trusting)) as tablet:
        tablet.request("GET", there.path)
        assert "Secure" in tablet.getresponse().getheader("Set-Cookie")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((wifi, own.port))


def test_plain_http_at_another_address_gets_only_the_way_to_https(server):
    client = Client(for_the_laptop_only(server.app, lambda address: f"https://{address}:8643"))
    link, lan = urlsplit(server.url).path, {"SERVER_NAME": "192.0.2.1", "HTTP_HOST": "localhost"}
    for path in (link, "/", "/static/main.js"):
        answer = client.get(path, environ_overrides=lan)
        assert (answer.location, answer.headers.get("Set-Cookie")) == ("https://192.0.2.1:8643/", None)
    assert client.get(link).location == "/" and client.get("/api/state").status_code == 200
    refused = client.get("/api/state", environ_overrides=lan)
    assert (refused.status_code, "https://192.0.2.1:8643/" in refused.json["error"]) == (403, True)


def test_a_secret_that_has_crossed_the_wifi_in_the_clear_is_replaced_once(station, wifi):
    def link(plain_http):
        with closing(Server(wifi, 0, plain_http)) as server:
            server.start(station)
            assert server.url.startswith("http:" if plain_http else "https:")
            return server.pairing.secret

    station.settings.set("secret", old := "as-an-earlier-release-kept-it")
    first, second, plain, plain_again, last = map(link, (False, False, True, True, False))
    assert old != first == second == plain == plain_again != last
    assert Settings(station.data, []).text("secret") == last


def test_the_certificate_outlasts_the_address_and_a_bad_one_is_replaced_or_refused(tmp_path):
    first = certificate(tmp_path, ["192.0.2.1"]).read_bytes()
    path = certificate(tmp_path, ["192.0.2.2"])
    assert path.read_bytes() == first
    path.write_bytes(first[:300])
    with pytest.raises(InputError, match="one PEM file"):
        Server("127.0.0.1", 0, pem=path)
    assert certificate(tmp_path, ["192.0.2.2"]).read_bytes() not in (first, first[:300])


def test_a_busy_https_port_is_said_and_the_laptop_plays_on(station, wifi):
    port = free_port()
    with socket.create_server((wifi, port + 1)), closing(Server(wifi, port)) as server:
        server.start(station)
        assert f"Port {port + 1} is busy" in Tablet(server.own_url).get("state")["warnings"][0]


def test_unpairing_from_a_tablet_leaves_the_laptop_paired_with_a_live_code(station, wifi_server, new_page):
    station.lay_table(demo_table())
    laptop, tablet, other = new_page(), *(new_page(ignore_https_errors=True) for _ in range(2))
    laptop.goto(wifi_server.own_url)
    dead = wifi_server.url
    for page in (tablet, other):
        page.goto(dead)
    until(lambda: station.devices.tablets == 2)
    tap(laptop, "Menu", "Pair a tablet")
    expect(laptop.locator("dialog .link")).to_have_text(dead)
    expect(laptop.locator("dialog .screen li")).to_contain_text(
        ["Show Details", "visit", "Advanced", "Proceed"]
    )
    tap(tablet, "Menu", "Pair a tablet", *["Unpair all other devices"] * 2)
    expect(other.locator("#goodbye")).to_contain_text("tap Menu and then Pair a tablet", timeout=15_000)
    assert wifi_server.url != dead
    expect(laptop.locator("dialog .link")).to_have_text(wifi_server.url)
    other.goto(dead)
    expect(other.locator("li").last).to_contain_text("Scan that QR code")
    assert [it.reload().status for it in (laptop, tablet, other)] == [200, 200, 403]
    assert other.goto(dead.replace(dead.rsplit("/")[-1], wifi_server.pairing.own_secret)).status == 403


@pytest.fixture
def awake(station, server, monkeypatch):
    """Whether the server, in its wait, is holding off sleep."""
    held = []

    @contextmanager
    def presenting(on_fail):
        held.append(True)
        yield
        held.clear()

    monkeypatch.setattr(server_module, "keep", SimpleNamespace(presenting=presenting))
    server._print_links()
    waiting = threading.Thread(target=server._wait, args=(station,))
    waiting.start()
    yield held
    server.quitting.set()
    waiting.join()


def test_the_laptop_stays_awake_for_a_video_a_tablet_and_a_game(station, server, awake, monkeypatch):
    video = server.app.config["VIDEO"]
    video.viewing = SimpleNamespace(match=None, trouble=None)
    until(lambda: awake)
    video.viewing = None
    until(lambda: not awake)
    station.devices.hear("tablet", is_laptop=False)
    until(lambda: awake)
    monkeypatch.setattr(devices, "AWAY_AFTER", 0)
    until(lambda: not awake)
    station.lay_table(demo_table())
    Tablet(server.url).post("start")
    until(lambda: awake)


def test_the_terminal_gets_new_links_after_unpairing(server, awake, capsys):
    Tablet(server.url).post("unpair")
    printed = []
    until(lambda: printed.append(capsys.readouterr().out) or server.own_url in "".join(printed))
    assert "no longer work" in "".join(printed)
