"""Runs the service."""

import ipaddress
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.progress import Progress
from dragoman.service.settings import Limits, Settings

_SWITCH_SECONDS = 0.0005  # a short request needs the GIL many times, and a long one holds it in between
_LONGEST_HEAD = 1 << 20  # bytes: some clients send their text in the query string


def serve(
    model: AnyPath,
    *,
    host: str = "127.0.0.1",
    port: int = 5000,
    keys: AnyPath | None = None,
    data: AnyPath | None = None,
    origins: Sequence[str] = (),
    root_path: str = "",
    limits: Limits | None = None,
    memory: float = 4.0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Serves the model until the process is told to stop. `progress` hears where.

    `keys` is a file that `add_key` wrote. `data` is the folder for uploads and edits, by default in the
    model's. Pages of the `origins` may call it, and a proxy serves it under `root_path`.
    """
    try:
        import uvicorn

        from dragoman.service.app import create_app
    except ModuleNotFoundError as error:
        raise DragomanError(f'serving needs {error.name}; run: pip install ".[serve]"') from None
    with _bound(host, port) as listener:
        address, port = listener.getsockname()[:2]
        loopback = ipaddress.ip_address(address).is_loopback
        if not (loopback or keys):
            raise DragomanError(
                f"listening on {host} needs API keys; make one with `dragoman key`, and give --keys"
            )
        settings = Settings(
            Path(model),
            Path(data or Path(model) / "workbench"),
            Path(keys) if keys else None,
            loopback,
            [origin.rstrip("/") for origin in origins],
            limits or Limits(),
            memory,
            threads,
        )
        app = create_app(settings)
        listener.listen(2048)
        home = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        _announce(home, app.state.service.access.owner_key, settings, progress or Progress())
        sys.setswitchinterval(_SWITCH_SECONDS)
        # Its access log would hold the texts in query strings.
        config = uvicorn.Config(
            app,
            root_path=f"/{root_path.strip('/')}".rstrip("/"),
            access_log=False,
            log_level="warning",
            ws="none",
            h11_max_incomplete_event_size=_LONGEST_HEAD,
        )
        uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        if sys.platform != "win32":  # where it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except (OSError, OverflowError) as error:
        raise DragomanError(
            f"cannot listen on {host}:{port} ({error}); choose another --port or --host"
        ) from None
    return listener


def _announce(home: str, key: str, settings: Settings, progress: Progress) -> None:
    """A log is read by more people than the owner's screen is."""
    progress.note(f"Serving {settings.model} at {home}; the API is described at {home}/docs")
    shown = key if sys.stderr.isatty() else f"KEY, with the key in {settings.data / 'owner.key'}"
    progress.note(f"Open the workbench as its owner: {home}/#key={shown}")
