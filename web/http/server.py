"""Serves the page, to the laptop itself and over HTTPS to all others, and tells how to reach it."""

import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import segno
from wakepy import keep

from referee.errors import InputError
from referee.messages import joined
from vision.sources.macos import notice_replugs
from web.http import addresses
from web.http.app import create_app
from web.http.certificate import certificate, check_certificate
from web.http.encrypted_only import for_the_laptop_only
from web.http.listener import Listener
from web.http.pairing_state import PairingState
from web.live.cameras import PHONE
from web.live.demo_process import NO_HTTPS
from web.live.station import Station
from web.live.stored_games import unsaved_games

TABLET_EXPECTED_IN = 30
UNSAVED = "The last moves of this game could not be saved. To keep them, copy these lines into a text file."
WARNS_ONCE = "Its browser warns that this is not private. Tap Show details or Advanced, and go on."


class Server:
    def __init__(self, host: str, port: int, plain_http: bool = False, pem: Path | None = None) -> None:
        """Takes the port at once, so that a busy one is reported before anything slow or lasting is done."""
        if not 0 <= port <= 65535 or not host:
            raise InputError(f"{host}:{port} is no address. Give a --host, and a --port from 0 to 65535.")
        if pem:
            check_certificate(pem)
        self._host, self._secure_port = host, port + 1 if 0 < port < 65535 else 0
        self._pem, self._reaches_others = pem, not addresses.is_loopback(host)
        self.encrypts = self._reaches_others and not plain_http
        plain_host = host
        if self.encrypts and host not in addresses.EVERYWHERE:
            Listener(host, 0).close()  # to say now if there is no such address
            plain_host = addresses.LOOPBACK
        self._plain = Listener(plain_host, port)
        self._own_address = (
            addresses.LOOPBACK if host in addresses.EVERYWHERE else addresses.in_a_url(plain_host)
        )
        self._secure: Listener | None = None
        self._lock = threading.Lock()
        self.addresses = addresses.addresses_of(host)
        self.quitting = threading.Event()

    @property
    def url(self) -> str:
        """For a tablet."""
        return self.pairing.pairing_url(self.addresses[0])

    @property
    def own_url(self) -> str:
        """For the laptop's own browser, and for programs on it."""
        return self.pairing.pairing_url(self._own_address)

    @property
    def certificate(self) -> Path:
        return self._pem or certificate(self._station.data, self.addresses)

    def page_origin(self, address: str) -> str:
        if self.encrypts and not addresses.is_loopback(address):
            return self.phone_origin(address)
        return f"http://{address}:{self._plain.port}"

    def phone_origin(self, address: str) -> str:
        """Always HTTPS, as a browser gives its camera to nothing else. It is opened when first needed."""
        with self._lock:
            if self._secure is None:
                pem = self.certificate
                self._secure = Listener(self._host, self._secure_port)
                self._secure.serve(self.app, pem)
        return f"https://{address}:{self._secure.port}"

    def find_addresses(self) -> list[str]:
        """The laptop may have joined another network since."""
        self.addresses = addresses.addresses_of(self._host)
        return self.addresses

    def start(self, station: Station) -> None:
        exposed = self._reaches_others and not self.encrypts
        self._station, self.pairing = station, PairingState(station.settings, self, self.quitting, exposed)
        self.app = create_app(station, self.pairing)
        self._plain.serve(for_the_laptop_only(self.app, self.phone_origin) if self.encrypts else self.app)
        if self.encrypts or PHONE in station.cameras.chosen.values():
            try:
                self.phone_origin("")
            except InputError as error:
                station.notices.append(joined(NO_HTTPS, str(error)))

    def run(self, station: Station, open_browser: bool) -> None:
        """Serves until Ctrl+C, or Quit on the page."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.start(station)
        self._print_links()
        for notice in station.notices:
            print(f"mothguard: {notice}", file=sys.stderr)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(self.own_url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            self._wait(station)
        for text in unsaved_games(station):
            print(f"mothguard: {UNSAVED}\n\n{text}", file=sys.stderr)

    def _print_links(self) -> None:
        self._printed = self.pairing.secret
        print(f"Open this on this laptop. Ctrl+C stops Mothguard.\n{self.own_url}")
        try:
            url = self.url
        except InputError as error:
            return print(f"{NO_HTTPS} {error}")
        if url != self.own_url:
            print(f"Open this on the guard's tablet. {WARNS_ONCE * self.encrypts}".strip(), url, sep="\n")
            if sys.stdout.isatty():
                segno.make_qr(url).terminal(compact=True)
        return None

    def _is_in_use(self, station: Station) -> bool:
        """By someone who does not touch the laptop, which would then go to sleep."""
        has_video = self.app.config["VIDEO"].stage == "watching"
        return station.running or has_video or station.devices.tablets > 0

    def _wait(self, station: Station) -> None:
        explain_at: float | None = time.monotonic() + TABLET_EXPECTED_IN
        while self._goes_on():
            if self._is_in_use(station):
                explain_at = None
                with keep.presenting(on_fail="pass"):
                    while self._is_in_use(station) and self._goes_on():
                        pass
            elif explain_at and time.monotonic() > explain_at:
                explain_at = None
                print(addresses.no_tablet_advice(), file=sys.stderr)

    def _goes_on(self) -> bool:
        notice_replugs()
        if self._printed != self.pairing.secret:
            print("\nThe other devices have been unpaired, so the links above no longer work.")
            self._print_links()
        # On Windows, only a timed wait hears Ctrl+C.
        return not self.quitting.wait(0.5)

    def close(self) -> None:
        for listener in filter(None, (self._secure, self._plain)):
            listener.close()
