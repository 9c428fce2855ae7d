"""A network camera. Its address can hold a password anywhere, so no more than its host is ever shown."""

import errno
import re
import socket
import ssl
import time
from collections.abc import Generator
from contextlib import suppress
from urllib.parse import urlsplit

import av

from vision.sources.decoding import Decoder, open_container, video_of
from vision.sources.frames import LOOKS_A_SECOND, Shot
from vision.sources.newest_frame import DEAD, NoPicture

QUICK = {"analyzeduration": "300000", "fpsprobesize": "0"}
"""By default FFmpeg studies a stream for five seconds, in which a move can be made."""
RTSP = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
MOST_THREADS = 2
"""Each thread after the first holds the picture back by one frame."""
HOST = re.compile(r"(\w+://)(?:[^/?#]*@)?((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?)(?:[/?#][^@]*)?")
"""With an @ after the first slash, nobody can tell the host from a piece of the password."""
PASSWORD = "Check the user name and password. In a password, write @ as %40, / as %2F, ? as %3F and # as %23."
TRUST = "#trust"
UNTRUSTED = f"Nobody vouches for its certificate. If it is your own camera, end its address with {TRUST}."
TLS_PORTS = {"https": 443, "rtsps": 322}


class Stream:
    def __init__(self, address: str) -> None:
        scheme, _, rest = address.strip().partition("://")
        self._address = f"{scheme.lower()}://{rest.removesuffix(TRUST)}"
        if self._address.lower().endswith((".jpg", ".jpeg", ".png")):
            self._address += "#"  # or FFmpeg takes it for a file, whose length it has to know
        self._options = QUICK | (RTSP if self._address.startswith("rtsp") else {})
        self._trusted = rest.endswith(TRUST)
        if self._trusted:
            self._options["tls_verify"] = "0"
        host = HOST.fullmatch(self._address)
        self.label = f"the stream at {host[1]}{host[2]}" if host else "the stream"
        self.cure = "Check the address, and that the camera is on and on this network."
        if not host and "@" in rest:
            self.cure += f" {PASSWORD}"

    def shots(self) -> Generator[Shot, None, None]:
        # FFmpeg's errors quote the address, so none of them may get out.
        try:
            while True:
                due = time.monotonic() + 1 / LOOKS_A_SECOND
                if not (yield from self._fetch()):
                    return
                time.sleep(max(0, due - time.monotonic()))
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise NoPicture(f"It does not let me in. {PASSWORD}") from None
        except av.HTTPNotFoundError:
            raise NoPicture("It has no video under that path. Check the end of the address.") from None
        except av.ProtocolNotFoundError:
            raise NoPicture("Begin the address with rtsp://, http:// or https://.") from None
        except av.InvalidDataError:
            raise NoPicture("What it sends is no video. Give its stream's address, not its page's.") from None
        except (av.FFmpegError, UnicodeError) as error:
            # A certificate that FFmpeg refuses is no more than an input error.
            if getattr(error, "errno", None) == errno.EIO and self._lacks_trust():
                raise NoPicture(UNTRUSTED) from None

    def _fetch(self) -> Generator[Shot, None, bool]:
        """What one connection gives. True if that was a snapshot, so that the next has to be asked for."""
        with open_container(self._address, container_options=self._options, timeout=DEAD) as container:
            stream = video_of(container)
            if stream is None:
                raise NoPicture("It sends no video that I can read. Set it to H.264 or MJPEG.")
            count = 0
            # An answer that states no length ends in such an error.
            with suppress(av.error.OSError):
                for *_, shot in Decoder(stream, MOST_THREADS).shots(container):
                    count += 1
                    yield shot
            return count == 1 and container.format.name.endswith("_pipe")

    def _lacks_trust(self) -> bool:
        """Only shakes hands, so the password is not sent."""
        try:
            parts = urlsplit(self._address)
            if parts.scheme in TLS_PORTS and parts.hostname and not self._trusted:
                place = parts.hostname, parts.port or TLS_PORTS[parts.scheme]
                with socket.create_connection(place, DEAD) as connection:
                    ssl.create_default_context().wrap_socket(connection, server_hostname=place[0]).close()
        except (OSError, ValueError) as error:
            return isinstance(error, ssl.SSLCertVerificationError)
        return False
