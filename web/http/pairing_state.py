"""What the routes know of the server: the pairing secret, its addresses, and the wish to quit."""

import secrets
import threading
from typing import Protocol

from referee.errors import InputError
from web.storage.settings import Settings

SHORTEST_SECRET = 20


class Links(Protocol):
    """Where the app is served."""

    def find_addresses(self) -> list[str]: ...

    def page_origin(self, address: str) -> str: ...

    def phone_origin(self, address: str) -> str: ...


class NoServer:
    """For an app that is called directly."""

    def find_addresses(self) -> list[str]:
        return ["localhost"]

    def page_origin(self, address: str) -> str:
        return f"http://{address}"

    def phone_origin(self, address: str) -> str:
        raise InputError("A phone needs a running server. Start it with: mothguard serve")


class PairingState:
    def __init__(
        self, settings: Settings, links: Links | None = None, quitting: threading.Event | None = None
    ) -> None:
        self._settings, self._links = settings, links or NoServer()
        self.quitting = quitting or threading.Event()
        self.addresses = self._links.find_addresses()
        self.secret = settings.text("secret") or ""
        if len(self.secret) < SHORTEST_SECRET or not self.secret.replace("-", "").replace("_", "").isalnum():
            self.renew_secret()

    def renew_secret(self) -> bool:
        """False if a restart would undo it."""
        self.secret = secrets.token_urlsafe(16)
        return self._settings.replace_secret(self.secret)

    def find_addresses(self) -> list[str]:
        """The laptop may have joined another network since."""
        self.addresses = self._links.find_addresses()
        return self.addresses

    def pairing_url(self, address: str) -> str:
        return f"{self._links.page_origin(address)}/pair/{self.secret}"

    def phone_url(self, address: str, role: str) -> str:
        return f"{self._links.phone_origin(address)}/pair/{self.secret}?camera={role}"
