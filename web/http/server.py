"""Serves the dashboard on a production server, and tells the family how to reach it."""

import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress

import segno
from wakepy import keep

from referee.errors import InputError
from vision.sources.macos import notice_replugs
from web.http.addresses import addresses_of, no_tablet_advice
from web.http.app import create_app
from web.http.certificate import certificate
from web.http.listener import Listener
from web.http.pairing_state import PairingState
from web.live.cameras import PHONE
from web.live.station import Station
from web.live.stored_games import unsaved_games

TABLET_EXPECTED_IN = 30
UNSAVED = "The last moves of this game could not be saved. To keep them, copy these lines into a text file."


class Server:
    def __init__(self, host: str, port: int) -> None:
        """Takes the port at once, so that a busy one is reported before anything slow or lasting is done."""
        if not 0 <= port <= 65535 or not host:
            raise InputError(f"{host}:{port} is no address. Give a --host, and a --port from 0 to 65535.")
        self._host, self._secure_port = host, port + 1 if 0 < port < 65535 else 0
        self._plain = Listener(host, port)
        self._secure: Listener | None = None
        self._lock = threading.Lock()
        self.addresses = addresses_of(host)
        self.quitting = threading.Event()

    @property
    def url(self) -> str:
        return self.pairing.pairing_url(self.addresses[0])

    def page_origin(self, address: str) -> str:
        return f"http://{address}:{self._plain.port}"

    def phone_origin(self, address: str) -> str:
        """A browser gives its camera to HTTPS alone, so that is opened when a phone is first wanted."""
        with self._lock:
            if self._secure is None:
                pem = certificate(self._station.data, self.addresses)
                self._secure = Listener(self._host, self._secure_port)
                self._secure.serve(self.app, pem)
        return f"https://{address}:{self._secure.port}"

    def find_addresses(self) -> list[str]:
        """The laptop may have joined another network since."""
        self.addresses = addresses_of(self._host)
        return self.addresses

    def start(self, station: Station) -> None:
        self._station, self.pairing = station, PairingState(station.settings, self, self.quitting)
        self.app = create_app(station, self.pairing)
        self._plain.serve(self.app)
        if PHONE in station.cameras.chosen.values():
            with suppress(InputError):  # the page says so when it asks for the QR code
                self.phone_origin("")

    def run(self, station: Station, open_browser: bool) -> None:
        """Serves until Ctrl+C, or Quit on the page."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.start(station)
        print("Open this on the guard's tablet. Ctrl+C stops Mothguard.")
        print(self.url)
        if sys.stdout.isatty():
            segno.make_qr(self.url).terminal(compact=True)
        for notice in station.notices:
            print(f"mothguard: {notice}", file=sys.stderr)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            self._wait(station)
        for text in unsaved_games(station):
            print(f"mothguard: {UNSAVED}\n\n{text}", file=sys.stderr)

    def _wait(self, station: Station) -> None:
        explain_at: float | None = time.monotonic() + TABLET_EXPECTED_IN
        while self._goes_on():
            if station.phase in ("playing", "ending"):
                explain_at = None
                with keep.presenting(on_fail="pass"):
                    while station.phase in ("playing", "ending") and self._goes_on():
                        pass
            elif explain_at and (station.devices.tablets or time.monotonic() > explain_at):
                explain_at = None
                if not station.devices.tablets:
                    print(no_tablet_advice(), file=sys.stderr)

    def _goes_on(self) -> bool:
        notice_replugs()
        # On Windows, only a timed wait hears Ctrl+C.
        return not self.quitting.wait(0.5)

    def close(self) -> None:
        for listener in filter(None, (self._secure, self._plain)):
            listener.close()
