"""The page for a device that is not paired. It stands alone, as such a device can fetch nothing else."""

import base64
import hashlib
from html import escape

from flask import Response, request

from web.http.routes.game_parts import texts

STYLE = "body{font:1.2rem/1.6 system-ui,sans-serif;max-width:30em;margin:12vh auto;padding:0 1em}"
POLICY = f"; style-src 'sha256-{base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()}'"


def unpaired_page(policy: str) -> Response:
    language = request.accept_languages.best_match(["en", "nl"], "en")
    words = {key: escape(text) for key, text in texts(language)["page"].items() if key.startswith("unpaired")}
    page = (
        f'<!doctype html><html lang="{language}"><meta name="viewport" content="width=device-width">'
        f'<meta name="color-scheme" content="light dark"><title>Mothguard</title><style>{STYLE}</style>'
        f"<h1>{words['unpaired']}</h1><ol><li>{words['unpaired.open']}<li>{words['unpaired.scan']}</ol>"
        f"<p>{words['unpaired.laptop']}"
    )
    return Response(page, 403, {"Content-Security-Policy": policy + POLICY})
