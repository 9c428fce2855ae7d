"""Plain HTTP is for the laptop itself. Whoever asks for it at another address is shown the way to HTTPS."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from werkzeug import Response
from werkzeug.utils import redirect

from referee.errors import InputError
from web.http import addresses
from web.http.listener import App


def for_the_laptop_only(app: App, secure_origin: Callable[[str], str]) -> App:
    def answer(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        # The address of the socket, and not one that the client claims.
        if addresses.is_loopback(address := addresses.in_a_url(environ["SERVER_NAME"])):
            return app(environ, start_response)
        try:
            # Not its path, which may hold a secret that has now been overheard.
            there = f"{secure_origin(address)}/"
        except InputError as error:
            return Response(str(error), 503)(environ, start_response)
        if environ["PATH_INFO"].startswith("/api/"):
            refusal = json.dumps({"error": f"Only the laptop itself may use plain HTTP. Use {there}"})
            return Response(refusal, 403, mimetype="application/json")(environ, start_response)
        return redirect(there)(environ, start_response)

    return answer
