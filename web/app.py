"""The Flask application."""

import mimetypes

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from referee.errors import InputError
from web import api, pairing
from web.station import Station

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(station: Station, secret: str, pairing_url: str) -> Flask:
    # Windows' registry can call .js plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config.update(
        STATION=station, PAIRING_SECRET=secret, PAIRING_URL=pairing_url, MAX_CONTENT_LENGTH=20_000
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.register_blueprint(pairing.blueprint)
    app.register_blueprint(api.blueprint)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> ResponseReturnValue:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        if request.path.startswith("/api/"):
            return {"error": error.description}, error.code or 500
        return error

    @app.after_request
    def guard_the_page(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app
