"""Serves the dashboard on a production server, and tells the family how to reach it."""

import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress

import segno
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from wakepy import keep

from referee.errors import InputError
from web.http.addresses import NO_TABLET, addresses_of
from web.http.app import create_app
from web.http.certificate import certificate
from web.http.pairing_state import PairingState
from web.live.cameras import PHONE
from web.live.station import Station

THREADS = 32
"""A tablet holds one while it waits for news."""
TABLET_EXPECTED_IN = 30


class _Listener(wsgi.Server):
    max_request_header_size = 32_000

    def __init__(self, host: str, port: int, threads: int) -> None:
        super().__init__((host, port), lambda *_: [], threads, request_queue_size=128, shutdown_timeout=1)
        self.keep_alive_conn_limit = 100

    def error_log(self, msg: str = "", level: int = 20, traceback: bool = False) -> None:
        """It complains of closed tabs and of the certificate's warning, and can quote the pairing URL."""

    def open(self) -> None:
        host, port = self.bind_addr
        try:
            self.prepare()
        except OSError as error:
            if "in use" in str(error) or "10048" in str(error):
                raise InputError(
                    f"Port {port} is busy. Close the other Mothguard, or pick another --port."
                ) from None
            raise InputError(
                f"Cannot listen on {host}, port {port}. Check --host, or pick another --port."
            ) from None


class Server:
    def __init__(self, host: str, port: int) -> None:
        """Takes the port at once, so that a busy one is reported before anything slow or lasting is done."""
        if not 0 <= port <= 65535 or not host:
            raise InputError(f"{host}:{port} is no address. Give a --host, and a --port from 0 to 65535.")
        self._host, self._secure_port = host, port + 1 if 0 < port < 65535 else 0
        self._plain = _Listener(host, port, THREADS)
        self._plain.open()
        self._secure: _Listener | None = None
        self._lock = threading.Lock()
        self.addresses = addresses_of(host)
        self.quitting = threading.Event()

    @property
    def url(self) -> str:
        return self.pairing.pairing_url(self.addresses[0])

    def page_origin(self, address: str) -> str:
        return f"http://{address}:{self._plain.bind_addr[1]}"

    def phone_origin(self, address: str) -> str:
        """A browser gives its camera to HTTPS alone, so that is opened when a phone is first wanted."""
        with self._lock:
            if self._secure is None:
                secure, pem = (
                    _Listener(self._host, self._secure_port, 8),
                    str(certificate(self._station.data, self.addresses)),
                )
                secure.ssl_adapter, secure.wsgi_app, secure.timeout = (
                    BuiltinSSLAdapter(pem, pem),
                    self._plain.wsgi_app,
                    4,
                )
                secure.open()
                threading.Thread(target=secure.serve, name="secure server", daemon=True).start()
                self._secure = secure
        return f"https://{address}:{self._secure.bind_addr[1]}"

    def find_addresses(self) -> list[str]:
        """The laptop may have joined another network since."""
        self.addresses = addresses_of(self._host)
        return self.addresses

    def start(self, station: Station) -> None:
        self._station, self.pairing = station, PairingState(station.settings, self, self.quitting)
        self._plain.wsgi_app = self.app = create_app(station, self.pairing)
        threading.Thread(target=self._plain.serve, name="server", daemon=True).start()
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

    def _wait(self, station: Station) -> None:
        explain_at: float | None = time.monotonic() + TABLET_EXPECTED_IN
        # On Windows, only a timed wait hears Ctrl+C.
        while not self.quitting.wait(0.5):
            if station.phase in ("playing", "ending"):
                explain_at = None
                with keep.presenting(on_fail="pass"):
                    while station.phase in ("playing", "ending") and not self.quitting.wait(0.5):
                        pass
            elif explain_at and (station.devices.tablets or time.monotonic() > explain_at):
                explain_at = None
                if not station.devices.tablets:
                    print(NO_TABLET, file=sys.stderr)

    def close(self) -> None:
        for listener in filter(None, (self._secure, self._plain)):
            listener.stop()
