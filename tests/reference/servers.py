"""Translation servers on loopback, which answer as they are told."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple

LANGUAGES = ["en", "fr", "de", "zh-Hans", "ga"]


class Call(NamedTuple):
    path: str
    headers: dict
    body: dict


class Reply(NamedTuple):
    body: object  # JSON, bytes, or a generator of bytes
    status: int = 200
    headers: Mapping = {}


class Server(ThreadingHTTPServer):
    """Speaks both protocols with `translate`, unless `intercept` gives a reply to the call."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.calls = f"http://127.0.0.1:{self.server_port}", []
        self.translate, self.intercept = str.upper, lambda call: None
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def texts(self):
        return [text for call in self.calls for text in call.body.get("q", [])]

    def answer(self, call):
        if call.path == "/languages":
            return Reply([{"code": code, "name": code, "targets": LANGUAGES} for code in LANGUAGES])
        if call.path == "/translate":
            return Reply({"translatedText": list(map(self.translate, call.body["q"]))})
        if call.path == "/v1/chat/completions":
            return completion(self.translate(re.sub("</?text>", "", call.body["messages"][-1]["content"])))
        return Reply(b"<h1>Not found</h1>", 404)


def completion(content, finish="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Reply({"choices": [{"index": 0, "message": message, "finish_reason": finish}]})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(call := Call(self.path, dict(self.headers), json.loads(sent or "{}")))
        body, status, headers = self.server.intercept(call) or self.server.answer(call)
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        with suppress(OSError):  # the client has given up
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

    do_GET = do_POST

    def log_message(self, *_):
        pass
