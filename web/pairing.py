"""Only a browser that has opened the pairing URL gets a picture, the state or a say."""

import io
import secrets

import segno
from flask import Blueprint, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

blueprint = Blueprint("pairing", __name__)


def _cookie() -> str:
    # Browsers share cookies between ports, so two Mothguards on one laptop need two names.
    return f"mothguard-{request.environ['SERVER_PORT']}"


def _is_secret(offered: str) -> bool:
    return secrets.compare_digest(
        offered.encode(errors="replace"), current_app.config["PAIRING_SECRET"].encode()
    )


@blueprint.before_app_request
def require_pairing() -> None:
    offered = (
        (request.view_args or {})["secret"]
        if request.endpoint == "pairing.pair"
        else request.cookies.get(_cookie())
    )
    if not _is_secret(offered or ""):
        abort(403, "This device is not paired. Scan the QR code that Mothguard shows on the laptop.")
    # Another site's page cannot send JSON here without asking first, and nothing here says yes.
    if request.method not in ("GET", "HEAD") and not request.is_json:
        abort(415, "Send a command as JSON, with the header Content-Type: application/json.")


@blueprint.get("/pair/<secret>")
def pair(secret: str) -> ResponseReturnValue:
    response = redirect("/")
    response.set_cookie(_cookie(), secret, max_age=86_400, httponly=True, samesite="Lax")
    return response


@blueprint.get("/api/pairing.svg")
def qr_code() -> Response:
    svg = io.BytesIO()
    segno.make_qr(current_app.config["PAIRING_URL"]).save(svg, kind="svg", scale=8, light="#fff")
    return Response(svg.getvalue(), mimetype="image/svg+xml")
