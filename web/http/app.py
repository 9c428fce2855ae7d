"""The Flask application."""

import logging
import mimetypes
from functools import cache
from io import BytesIO

from flask import Flask, Response, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from referee.errors import InputError
from referee.messages import message
from vision.output.video_writer import silent_video
from web.http.pairing_state import PairingState
from web.http.routes import decks, game_parts, games, limits, pairing, play, repeats, setup, video
from web.http.state_json import said
from web.http.unpaired import unpaired_page
from web.live.live_pictures import LivePictures
from web.live.station import Station
from web.review.opened_video import OpenedVideo
from web.teaching.lessons import Lessons

POLICY = (
    "default-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'none'; object-src 'none'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(station: Station, paired: PairingState | None = None) -> Flask:
    """Without `paired`, it is an app for a test client, with no server."""
    paired = paired or PairingState(station.settings)
    # Windows' registry can call .js plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask("web")
    app.config.update(
        STATION=station, PAIRING=paired, PICTURES=LivePictures(station), MAX_CONTENT_LENGTH=20_000
    )
    app.config.update(TEACHING=Lessons(lambda: station.detector), TRAFFIC=limits.Traffic())
    app.config["TAPS"] = repeats.Taps(station.log.commands(repeats.MOST_KEYS))
    app.config["VIDEO"] = OpenedVideo(station.data, gives_way=lambda: station.is_looking)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(limits.limit_rate)
    for routes in (pairing, repeats, play, games, setup, decks, video, game_parts):
        app.register_blueprint(routes.blueprint)
    silence = cache(silent_video)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/camera")
    def camera_page() -> Response:
        return app.send_static_file("camera.html")

    @app.get("/awake.mp4")
    def awake() -> Response:
        return send_file(BytesIO(silence()), "video/mp4")

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> ResponseReturnValue:
        return said("error", str(error)), 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        if request.path.startswith("/api/"):
            return said("error", error.description), error.code or 500
        return unpaired_page(POLICY) if error.description == pairing.UNPAIRED else error

    @app.errorhandler(Exception)
    def failed(error: Exception) -> ResponseReturnValue:
        # Flask's own line would have the path, which can hold the secret.
        logging.getLogger(__name__).error("The route %s failed", request.endpoint, exc_info=error)
        return said("error", message("laptop.fault", "Something went wrong on the laptop. Try again.")), 500

    @app.after_request
    def guard_the_page(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        if "max-age=3600" not in response.headers.get("Cache-Control", ""):
            response.headers["Cache-Control"] = "no-store"
        return response

    return app
