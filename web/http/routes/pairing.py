"""Only a browser that has opened the pairing URL gets a picture, the state or a say."""

import io
import ipaddress
import secrets
import socket

import segno
from flask import Blueprint, Response, abort, g, make_response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug import Response as WerkzeugResponse

from referee.messages import message
from referee.spelling import choose
from web.http import addresses
from web.http.routes.request import pairing, station
from web.http.state_json import said
from web.live.cameras import ROLES

blueprint = Blueprint("pairing", __name__)

A_YEAR = 365 * 86_400
UNPAIRED = message(
    "device.unpaired", "This device is not paired. Scan the QR code that Mothguard shows on the laptop."
)
NOT_A_SCREEN = None, "pairing.pair", "static", "camera_page", "awake", "setup.frame", "setup.choose_camera"
"""A phone that is a camera asks for these, and gets no role by that."""
NOT_FOR_GOOD = message(
    "data.unpair-unsaved",
    "The other devices are unpaired, but only until Mothguard stops: I cannot save that in the data folder. "
    "Unpair them again once I can.",
)


def _cookie() -> str:
    # Browsers share cookies between ports, so two Mothguards on one laptop need two names.
    return f"mothguard-{request.environ['SERVER_PORT']}"


def _is_our_name(host: str) -> bool:
    """Another site can point its own name at this laptop, but that is no address, nor the laptop's name."""
    name = host.lower() if host.endswith("]") else host.lower().rsplit(":", 1)[0]
    try:
        return ipaddress.ip_address(name.strip("[]")) is not None
    except ValueError:
        own = socket.gethostname().lower().split(".")[0]
        return name in ("localhost", own, f"{own}.local", *(it.lower() for it in pairing.addresses))


@blueprint.before_app_request
def require_pairing() -> None:
    secret, _, g.device = request.cookies.get(_cookie(), "").partition(".")
    if request.endpoint == "pairing.pair":
        secret = (request.view_args or {})["secret"]
    g.is_own = addresses.is_loopback(request.remote_addr or "") and not request.is_secure
    known = [pairing.secret, *[pairing.own_secret] * g.is_own]
    is_known = any(secrets.compare_digest(secret.encode(errors="replace"), it.encode()) for it in known)
    if not is_known or not _is_our_name(request.host):
        abort(403, UNPAIRED)
    if request.method not in ("GET", "HEAD"):
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403, "Commands come from Mothguard's own page.")
        # Another site's page cannot send these types here without asking first, and nothing here says yes.
        if not (request.is_json or request.mimetype.startswith(("image/", "application/octet-stream"))):
            abort(415, "Send a command as JSON, with the header Content-Type: application/json.")
    g.is_laptop = g.is_own or request.remote_addr in pairing.addresses
    if request.endpoint not in NOT_A_SCREEN and request.blueprint != "parts":
        station.devices.hear(g.device[:40], g.is_laptop)


def _paired(response: WerkzeugResponse) -> WerkzeugResponse:
    """With a name for the device, which tells the guard's from the others."""
    value = (
        f"{pairing.own_secret if g.is_own else pairing.secret}.{g.device[:40] or secrets.token_urlsafe(9)}"
    )
    response.set_cookie(
        _cookie(), value, max_age=A_YEAR, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


@blueprint.get("/pair/<secret>")
def pair(secret: str) -> ResponseReturnValue:
    role = request.args.get("camera")
    return _paired(redirect(f"/camera?role={role}" if role in ROLES else "/"))


@blueprint.post("/api/unpair")
def unpair() -> ResponseReturnValue:
    """Every device but this one and the laptop."""
    lasts = pairing.renew_secret(own_too=g.is_own)
    with station.changing():
        station.devices.guard = g.device
    answer = make_response({}) if lasts else make_response(said("error", NOT_FOR_GOOD), 400)
    return _paired(answer)


def _url() -> str:
    address = choose(request.args.get("address") or pairing.addresses[0], pairing.addresses, "address")
    role = request.args.get("camera")
    return (
        pairing.phone_url(address, choose(role, ROLES, "camera's role"))
        if role
        else pairing.pairing_url(address)
    )


@blueprint.get("/api/pairing")
def links() -> dict[str, str | list[str]]:
    return {"addresses": pairing.find_addresses(), "url": _url()}


@blueprint.get("/api/pairing.svg")
def qr_code() -> Response:
    svg = io.BytesIO()
    segno.make_qr(_url()).save(svg, kind="svg", scale=8, light="#fff")
    return Response(svg.getvalue(), mimetype="image/svg+xml")


@blueprint.post("/api/quit")
def stop() -> dict[str, str]:
    pairing.quitting.set()
    return {}
