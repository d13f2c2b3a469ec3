"""Who is calling, and what they may do."""

import math
import re
import time
from contextlib import suppress

from starlette.requests import Request

from dragoman.errors import DragomanError
from dragoman.service.answers import RefusalError
from dragoman.service.keys import GUEST, OWNER, Caller, key_digest, owner_key, read_keys
from dragoman.service.settings import Settings

_OWN_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_PROXY_HEADER = re.compile(
    r"forwarded|via|x-forwarded-.*|x-real-ip|.*-(client|connecting)-ip|x-original-.*|tailscale-.*"
)


class Access:
    """Only the event loop may ask it, but any thread may refresh it."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self.owner_key = settings, owner_key(settings.data)
        self._listed = read_keys(settings.keys) if settings.keys else {}
        self._allowances: dict[str, tuple[float, float]] = {}  # by name: requests left, and when
        self.is_open = settings.loopback and not settings.keys

    def refresh(self) -> None:
        """A file that cannot be read admits no one, or a revoked key would go on working."""
        listed = {}
        with suppress(DragomanError):
            listed = read_keys(self._settings.keys) if self._settings.keys else {}
        self._listed = listed

    def admit(self, request: Request, permission: str, key: str | None = None, unkeyed: int = 401) -> Caller:
        """`key` is one from the request's parameters, and `unkeyed` the status for having none."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        key = key or (token.strip() if scheme.lower() == "bearer" else "")
        digest = key_digest(key)
        caller = OWNER if digest == key_digest(self.owner_key) else self._listed.get(digest)
        if not caller and (cause := self.why_key_is_needed(request)):
            if key:
                raise RefusalError(403, "this API key is not valid")
            raise RefusalError(
                unkeyed, f"an API key is needed, since {cause}", {"WWW-Authenticate": "Bearer"}
            )
        if permission not in (caller := caller or GUEST).permissions:
            raise RefusalError(403, f"this needs an API key with the permission {permission!r}")
        self._count(caller)
        return caller

    def why_key_is_needed(self, request: Request) -> str:
        """Empty for a program on this machine that calls an open server directly."""
        if not self.is_open:
            return "the server is set up so"
        # An unconfigured nginx adds no header, but gives itself away by HTTP/1.0.
        if request.scope["http_version"] == "1.0" or any(map(_PROXY_HEADER.fullmatch, request.headers)):
            return "the request came through a proxy"
        # Another site can point its own name at this machine.
        return (
            "" if _OWN_HOST.fullmatch(request.headers.get("host", "")) else "the request names another host"
        )

    def _count(self, caller: Caller) -> None:
        most, now = self._settings.limits.requests_a_minute, time.monotonic()
        left, then = self._allowances.get(caller.name, (most, now))
        if (left := min(left + (now - then) * most / 60, most)) < 1:
            wait = {"Retry-After": str(math.ceil((1 - left) * 60 / most))}
            raise RefusalError(429, f"the limit is {most:,} requests a minute; slow down", wait)
        self._allowances[caller.name] = left - 1, now
