"""Serves the dashboard on a production server, and tells the family how to reach it."""

import ipaddress
import secrets
import signal
import sys
import threading
import webbrowser
from pathlib import Path

import ifaddr
import segno
from cheroot import wsgi

from referee.errors import InputError
from web.app import create_app
from web.station import Station

THREADS = 32
"""A tablet holds one while it waits for news."""


def data_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot keep games in {folder}: {error.strerror}. Pick another --data folder."
        ) from None
    return folder


def home_address() -> str:
    """This laptop's likeliest address on the home network, from its list of interfaces."""
    found = [
        (
            adapter.nice_name.lower().startswith(
                ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun")
            ),
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not ipaddress.ip_address(ip.ip).is_loopback
        and not ipaddress.ip_address(ip.ip).is_link_local
    ]
    return min(found, key=lambda it: (it[0], not it[1].startswith("192.168.")), default=(False, "127.0.0.1"))[
        1
    ]


class Server:
    def __init__(self, host: str, port: int) -> None:
        """Takes the port at once, so that a busy one is reported before anything slow or lasting is done."""
        if not 0 <= port <= 65535 or not host:
            raise InputError(f"{host}:{port} is no address. Give a --host, and a --port from 0 to 65535.")
        self._server = wsgi.Server((host, port), lambda *_: [], numthreads=THREADS, shutdown_timeout=1)
        try:
            self._server.prepare()
        except OSError as error:
            if "in use" in str(error) or "10048" in str(error):
                raise InputError(
                    f"Port {port} is busy. Close the other Mothguard, or pick another --port."
                ) from None
            raise InputError(
                f"Cannot listen on {host}, port {port}. Check --host, or pick another --port."
            ) from None
        self._secret = secrets.token_urlsafe(16)
        address = home_address() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"http://{address}:{self._server.bind_addr[1]}/pair/{self._secret}"

    def start(self, station: Station) -> None:
        self._server.wsgi_app = create_app(station, self._secret, self.url)
        threading.Thread(target=self._server.serve, name="server", daemon=True).start()

    def run(self, station: Station, open_browser: bool) -> None:
        """Serves until Ctrl+C."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.start(station)
        print("Open this on the guard's tablet. Ctrl+C stops Mothguard.")
        print(self.url)
        if sys.stdout.isatty():
            segno.make_qr(self.url).terminal(compact=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()
        try:
            while True:
                threading.Event().wait(0.5)  # on Windows, only a timed wait hears Ctrl+C
        except KeyboardInterrupt:
            return

    def close(self) -> None:
        self._server.stop()
