"""What the routes know of the server: the pairing secret, its addresses, and the wish to quit."""

import secrets
import threading
from pathlib import Path
from typing import Protocol

from referee.errors import InputError
from web.storage.settings import Settings

SHORTEST_SECRET = 20
NEEDS_SERVER = "HTTPS needs a running server. Start it with: mothguard serve"


class Links(Protocol):
    """Where the app is served."""

    @property
    def certificate(self) -> Path: ...

    def find_addresses(self) -> list[str]: ...

    def page_origin(self, address: str) -> str: ...

    def phone_origin(self, address: str) -> str: ...


class NoServer:
    """For an app that is called directly."""

    @property
    def certificate(self) -> Path:
        raise InputError(NEEDS_SERVER)

    def find_addresses(self) -> list[str]:
        return ["localhost"]

    def page_origin(self, address: str) -> str:
        return f"http://{address}"

    def phone_origin(self, address: str) -> str:
        raise InputError(NEEDS_SERVER)


def _is_sound(secret: str) -> bool:
    return len(secret) >= SHORTEST_SECRET and secret.replace("-", "").replace("_", "").isalnum()


class PairingState:
    def __init__(
        self,
        settings: Settings,
        links: Links | None = None,
        quitting: threading.Event | None = None,
        exposed: bool = False,
    ) -> None:
        """`exposed` if the secret will cross the Wi-Fi unencrypted, as it did in earlier releases."""
        self._settings, self.links = settings, links or NoServer()
        self.quitting = quitting or threading.Event()
        self.addresses = self.links.find_addresses()
        self.edition = 0
        """Goes up when the links change."""
        self.secret, self.own_secret = (settings.text(it) or "" for it in ("secret", "laptop_secret"))
        """The second is good only on the laptop itself, so unpairing from a tablet can leave it as it is."""
        self._exposed = exposed
        was_exposed = settings.text("secret_sent") != "encrypted"
        if not _is_sound(self.secret) or not _is_sound(self.own_secret) or (was_exposed and not exposed):
            self.renew_secret(own_too=not _is_sound(self.own_secret))
        elif exposed and not was_exposed:
            self._keep()

    def renew_secret(self, own_too: bool) -> bool:
        """False if a restart would undo it."""
        self.secret, self.edition = secrets.token_urlsafe(16), self.edition + 1
        if own_too:
            self.own_secret = secrets.token_urlsafe(16)
        return self._keep()

    def _keep(self) -> bool:
        sent = "plain" if self._exposed else "encrypted"
        return self._settings.replace_secrets(
            secret=self.secret, laptop_secret=self.own_secret, secret_sent=sent
        )

    def find_addresses(self) -> list[str]:
        """The laptop may have joined another network since."""
        self.addresses = self.links.find_addresses()
        return self.addresses

    def pairing_url(self, address: str) -> str:
        return f"{self.links.page_origin(address)}/pair/{self.secret}"

    def phone_url(self, address: str, role: str) -> str:
        return f"{self.links.phone_origin(address)}/pair/{self.secret}?camera={role}"
