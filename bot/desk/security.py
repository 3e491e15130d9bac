"""The desk acts in its owner's name and has no sign-in, so it answers only its own pages on this computer."""

import re
import secrets

from flask import Flask, Response, abort, current_app, request

from bot.config import is_loopback

MAX_REQUEST = 2_000_000  # Bytes: room for the longest post, twice over, in any script.

# Where Stack Exchange keeps uploads. The preview shows these on request; any other picture is only ever a link.
IMAGE_ORIGINS = ("https://i.sstatic.net", "https://i.stack.imgur.com")


def protect(app: Flask) -> None:
    app.config.update(CSRF_TOKEN=secrets.token_urlsafe(32), IMAGE_ORIGINS=IMAGE_ORIGINS)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, MAX_FORM_MEMORY_SIZE=MAX_REQUEST)
    app.before_request(_refuse_strangers)
    app.after_request(_add_headers)


def _refuse_strangers() -> None:
    if not is_loopback(request.remote_addr or ""):
        abort(403, "The desk answers only the computer that it runs on.")
    # A hostile site can point its own name at this computer, but the browser then sends that name.
    if not is_loopback(re.sub(r":\d+$", "", request.host).strip("[]")):
        abort(403, "Open the desk at localhost or 127.0.0.1, not by another name.")
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return

    own = request.host_url.rstrip("/")
    if request.headers.get("Origin", own) != own:
        abort(403, "Another site sent this request, so nothing was done.")
    token = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
    if not secrets.compare_digest(token.encode(), current_app.config["CSRF_TOKEN"].encode()):
        abort(403, "Copydesk has restarted since this page was opened, so nothing was done. Reload the page.")


def _add_headers(response: Response) -> Response:
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; "
        f"img-src 'self' {' '.join(current_app.config['IMAGE_ORIGINS'])}; base-uri 'none'; frame-ancestors 'none'"
    )
    response.headers.update(
        {
            "Content-Security-Policy": policy,
            "Cross-Origin-Opener-Policy": "same-origin",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "X-DNS-Prefetch-Control": "off",
        }
    )
    response.headers.setdefault("Cache-Control", "no-store")
    return response
