"""A network camera. Its address can hold a password anywhere, so no more than its host is ever shown."""

import re
from collections.abc import Generator

import av

from vision.sources.decoding import Decoder, open_container, video_of
from vision.sources.frames import Shot
from vision.sources.newest_frame import DEAD, NoPicture

QUICK = {"analyzeduration": "300000", "fpsprobesize": "0"}
"""By default FFmpeg studies a stream for five seconds, in which a move can be made."""
RTSP = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
MOST_THREADS = 2
"""Each thread after the first holds the picture back by one frame."""
HOST = re.compile(r"(\w+://)(?:[^/?#]*@)?((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?)(?:[/?#][^@]*)?")
"""With an @ after the first slash, nobody can tell the host from a piece of the password."""
PASSWORD = "Check the user name and password. In a password, write @ as %40, / as %2F, ? as %3F and # as %23."


class Stream:
    def __init__(self, address: str) -> None:
        scheme, _, rest = address.strip().partition("://")
        self._address = f"{scheme.lower()}://{rest}"
        host = HOST.fullmatch(self._address)
        self.label = f"the stream at {host[1]}{host[2]}" if host else "the stream"
        self.cure = "Check the address, and that the camera is on and on this network."
        if not host and "@" in rest:
            self.cure += f" {PASSWORD}"

    def shots(self) -> Generator[Shot, None, None]:
        options = QUICK | (RTSP if self._address.startswith("rtsp") else {})
        # FFmpeg's errors quote the address, so none of them may get out.
        try:
            with open_container(self._address, container_options=options, timeout=DEAD) as container:
                stream = video_of(container)
                if stream is None:
                    raise NoPicture("It sends no video that I can read. Set it to H.264 or MJPEG.")
                for *_, shot in Decoder(stream, MOST_THREADS).shots(container):
                    yield shot
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise NoPicture(f"It does not let me in. {PASSWORD}") from None
        except av.HTTPNotFoundError:
            raise NoPicture("It has no video under that path. Check the end of the address.") from None
        except av.ProtocolNotFoundError:
            raise NoPicture("Begin the address with rtsp://, http:// or https://.") from None
        except av.InvalidDataError:
            raise NoPicture("What it sends is no video. Give its stream's address, not its page's.") from None
        except (av.FFmpegError, UnicodeError):
            return
