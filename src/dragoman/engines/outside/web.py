"""JSON over HTTP, with the time-outs and retries that OpenAI's own client has."""

import ipaddress
import json
import os
import time
import weakref
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx2

from dragoman.engines.outside.service import OutsideError
from dragoman.errors import DragomanError

_TRIES, _FIRST_WAIT, _LONGEST_WAIT, _CONNECTING = 3, 0.5, 120.0, 5.0
_PASSING = {408, 409, 429}  # beside those from 500 on
_ABOUT_THE_TEXT = {400, 413, 422}
_LARGEST_REPLY = 1 << 24
_QUOTED = 200  # characters of a server's message


class Rejected(OutsideError):
    """The server works, but will not take this request."""


class _Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: Any  # None if it is not JSON


class Server:
    """`patience` is the wait after a 429 that names none. Redirects are not followed."""

    def __init__(self, url: str, key_variable: str, timeout: float, patience: float = _FIRST_WAIT) -> None:
        self.url, self._key_variable, self._timeout, self._patience = url, key_variable, timeout, patience
        try:
            self._client = httpx2.Client(
                timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECTING)),
                # With a transport of its own, a client ignores the environment's proxies.
                transport=httpx2.HTTPTransport() if _is_loopback(httpx2.URL(url).host) else None,
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise OutsideError(f"cannot reach {url}; check the proxy and certificate variables") from None
        weakref.finalize(self, self._client.close)

    @property
    def key(self) -> str:
        if not self._key_variable:
            return ""
        key = os.environ.get(self._key_variable, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            # Unnamed, since people give the key itself by mistake.
            raise OutsideError(f"the variable that --key-env names for {self.url} holds no key; set it")
        return key

    def ask(self, path: str, body: object = None, headers: Mapping[str, str] | None = None) -> Any:
        """Posts the body, if there is one."""
        for tried in range(_TRIES):
            wait = _FIRST_WAIT * 2**tried
            try:
                reply = self._exchange(path, body, headers or {})
            except httpx2.TimeoutException:
                failure = OutsideError(f"{self.url} did not answer in time; check it, or raise --timeout")
            except httpx2.HTTPError as error:
                failure = OutsideError(f"cannot reach {self.url} ({self._quoted(error)}); check that it runs")
            else:
                if reply.status == 200:
                    return reply.body
                failure = self._failure(reply)
                wait = _retry_after(reply.headers) or (self._patience if reply.status == 429 else wait)
                if not _may_pass(reply) or wait > _LONGEST_WAIT:
                    break
            if tried + 1 < _TRIES:
                time.sleep(wait)
        raise failure

    def malformed(self, kind: str) -> OutsideError:
        return OutsideError(f"{self.url} does not answer as a {kind} server does; check the address")

    def _exchange(self, path: str, body: object, headers: Mapping[str, str]) -> _Reply:
        deadline, content = time.monotonic() + self._timeout, bytearray()
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
        headers = {"Content-Type": "application/json", **headers}
        with self._client.stream(method, self.url + path, content=sent, headers=headers) as response:
            for part in response.iter_bytes():
                content += part
                if time.monotonic() > deadline:  # the client's own limit is on each read
                    raise httpx2.ReadTimeout("")
                if len(content) > _LARGEST_REPLY:
                    raise OutsideError(f"{self.url} sends over {_LARGEST_REPLY >> 20} MB; check the address")
        with suppress(ValueError, RecursionError):
            return _Reply(response.status_code, response.headers, json.loads(content))
        return _Reply(response.status_code, response.headers, None)

    def _failure(self, reply: _Reply) -> OutsideError:
        answered = f"{self.url} answered {reply.status}"
        if reply.status in (401, 403):  # the message may quote a part of the key
            return OutsideError(f"{answered}; it wants a valid key, in the variable that --key-env names")
        if 300 <= reply.status < 400:
            return OutsideError(f"{answered}, a redirect; add the engine with the address that it leads to")
        message = self._quoted(
            _error_of(reply).get("message") or httpx2.codes.get_reason_phrase(reply.status)
        )
        remedy = "try again later" if _may_pass(reply) else "check the engine's settings"
        return (Rejected if reply.status in _ABOUT_THE_TEXT else OutsideError)(
            f"{answered} ({message}); {remedy}"
        )

    def _quoted(self, message: object) -> str:
        text = str(message).replace(self.key, "***") if self.key else str(message)
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_QUOTED]


def plain_address(url: str, endpoint: str) -> str:
    """Without the endpoint, which people often copy along with it."""
    with suppress(httpx2.InvalidURL, ValueError):
        parsed = httpx2.URL(url.strip())
        if parsed.userinfo or parsed.query or parsed.fragment:
            raise DragomanError("the address is stored, so may have no password or query; use --key-env")
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 1 << 16:
            return str(parsed).rstrip("/").removesuffix(endpoint)
    raise DragomanError("that is no server's address; write one such as http://localhost:5000")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _error_of(reply: _Reply) -> dict[str, Any]:
    error = reply.body.get("error", reply.body) if isinstance(reply.body, dict) else ""
    return error if isinstance(error, dict) else {"message": error}


def _may_pass(reply: _Reply) -> bool:
    spent = _error_of(reply).get("code") == "insufficient_quota"
    final = spent or reply.headers.get("x-should-retry") == "false"
    return (reply.status in _PASSING or reply.status >= 500) and not final


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds; 0 if the server does not say."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.001, float(headers[name]) * unit)
    with suppress(KeyError, ValueError, OverflowError):
        return max(0.001, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
