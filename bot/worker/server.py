"""The worker's web app. It stores nothing, and never sees a token."""

import logging
import threading

from flask import Flask, Response, abort, g, jsonify, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from bot.pictures.readers import PictureReaders
from bot.scoring import Models, ScorerUnavailable
from bot.worker.protocol import PREFIX, SIGNATURE, About, Message, Read, Scored, Secret, ToRead, ToScore
from models.screenshot.decoding import BadPicture, decode
from models.screenshot.transcript import Transcript

log = logging.getLogger(__name__)


def create_app(secret: Secret, models: Models, readers: PictureReaders, max_pixels: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    second_reader = threading.Lock()

    @app.before_request
    def check_signature() -> None:
        if request.endpoint != "health":
            signature = request.headers.get(SIGNATURE, "")
            if not signature or not secret.signed(request.path, request.get_data(), signature):
                abort(401, "The request is not signed with this worker's secret.")
            g.signature = signature

    @app.after_request
    def sign(response: Response) -> Response:
        if "signature" in g:
            response.headers[SIGNATURE] = secret.sign(g.signature, response.get_data())
        return response

    @app.get("/health")
    def health() -> ResponseReturnValue:
        """Open to all, so it gives no details."""
        try:
            models.describe()
        except ScorerUnavailable as error:
            log.error("%s", error)
            return jsonify(ok=False), 503
        return jsonify(ok=True)

    @app.post(f"{PREFIX}/about")
    def about() -> Response:
        return _reply(About(models=models.describe()))

    @app.post(f"{PREFIX}/score")
    def score() -> Response:
        asked = ToScore.model_validate_json(request.get_data())
        try:
            return _reply(Scored(assessments=models.score(asked.posts, asked.thresholds)))
        except ScorerUnavailable:
            raise
        except Exception as error:
            return _reply(Scored(error=repr(error)))

    @app.post(f"{PREFIX}/read")
    def read() -> Response:
        asked = ToRead.model_validate_json(request.get_data())
        try:
            picture = decode(asked.png, max_pixels)
            if asked.first is None:
                transcript = readers.read(picture)
            else:
                with second_reader:
                    [transcript] = readers.reread([picture], [asked.first], asked.least)
        except BadPicture as error:
            transcript = Transcript(refusal=str(error))
        except Exception as error:  # It would recur at every try, and the post would wait for ever.
            log.error("A picture could not be read: %r", error)
            transcript = Transcript(refusal=f"the worker could not read it: {error}")
        return _reply(Read(transcript=transcript, has_second=readers.has_second, notice=readers.notice))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(ValidationError)
    def reject(error: ValidationError) -> ResponseReturnValue:
        fault = error.errors()[0]
        return jsonify(error=f"{'.'.join(map(str, fault['loc'])) or 'The request'}: {fault['msg']}."), 400

    @app.errorhandler(ScorerUnavailable)
    def excuse(error: ScorerUnavailable) -> ResponseReturnValue:
        log.error("%s", error)
        return jsonify(error=str(error)), 503

    return app


def _reply(message: Message) -> Response:
    return Response(message.model_dump_json(), mimetype="application/json")
