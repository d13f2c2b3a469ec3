"""What every request passes through: checks of its origin and size, safe headers, and metrics."""

import logging
import time

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dragoman.service.answers import RefusalError, fault_report
from dragoman.service.metrics import Metrics
from dragoman.service.settings import Settings

_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_POLICY = (
    b"default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_DOCS_POLICY = _POLICY + b"; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_UPLOAD = "multipart/form-data"
_PAGES = ("/", "/docs")  # to which another site may link


def media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._settings, self._metrics = app, settings, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 0
        path = scope["path"].removeprefix(scope.get("root_path", ""))

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                policy = b"content-security-policy", _DOCS_POLICY if path == "/docs" else _POLICY
                status, message["headers"] = message["status"], [*message["headers"], *_HEADERS, policy]
            await send(message)

        try:
            headers = Headers(scope=scope)
            self._check_site(headers, is_link=scope["method"] == "GET" and path in _PAGES)
            await self._app(scope, await self._limited(headers, receive), answer)
        except RefusalError as refusal:
            await refusal.response()(scope, receive, answer)
        except ClientDisconnect:
            return
        except Exception as error:
            logging.getLogger("dragoman").error("%s", fault_report(error, "answering a request"))
            if not status:
                await RefusalError(500, "the server failed; its log says where").response()(
                    scope, receive, answer
                )
        self._metrics.count(getattr(scope.get("route"), "path", "other"), status, time.perf_counter() - start)

    def _check_site(self, headers: Headers, is_link: bool) -> None:
        """Browsers say whose page is calling. Other programs say nothing, and need no check."""
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if origin in self._settings.origins or site in ("same-origin", "none") or (is_link and not origin):
            return
        hosts = headers.get("host"), headers.get("x-forwarded-host")
        if site or (origin and origin.partition("://")[2] not in hosts):
            raise RefusalError(403, "another site's page may not call this server; see --allow-origin")

    async def _limited(self, headers: Headers, receive: Receive) -> Receive:
        """A body of unstated length is read here, so that it too is refused as soon as it is too long."""
        limits = self._settings.limits
        most = limits.upload_bytes if media_type(headers) == _UPLOAD else limits.body_bytes
        refusal = RefusalError(413, f"the limit for a request like this is {most >> 20} MB; split it")
        if int(headers.get("content-length", 0)) > most:
            raise refusal
        if "transfer-encoding" not in headers:
            return receive
        body = bytearray()
        async for part in Request({"type": "http"}, receive).stream():
            body += part
            if len(body) > most:
                raise refusal
        waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return waiting.pop() if waiting else await receive()

        return replay
