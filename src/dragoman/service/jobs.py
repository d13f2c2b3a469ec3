"""The queue of documents. A process of low priority translates them, so that they hold up no request."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from threading import Event, Lock, Thread

from dragoman.service.answers import RefusalError
from dragoman.service.documents_store import FAILED, Documents
from dragoman.service.settings import Settings

MOST_OF_AN_OWNER, MOST_IN_ALL = 20, 200  # jobs that wait or run
_IDLE_SECONDS = 60  # after which the worker gives back its memory, and expired files go
_LONGEST_ERROR = 2000
_DIED = "translating it took more than the server has, probably of memory; split it"
_OPTIONS = {"give --retarget": "choose retarget", "check --from": "check the source language"}


class Jobs:
    """The queue is the workspace itself, and so survives a restart."""

    def __init__(self, settings: Settings, documents: Documents) -> None:
        self._settings, self._documents = settings, documents
        self._worker: subprocess.Popen[str] | None = None
        self._woken, self._closed = Event(), Event()
        self._thread = Thread(target=self._run, daemon=True)
        self.admitting = Lock()  # to hold from `require_room` until the job is stored

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def require_room(self, owner: str) -> None:
        owners = [own for own, *_ in self._documents.waiting()]
        if owners.count(owner) >= MOST_OF_AN_OWNER or len(owners) >= MOST_IN_ALL:
            limits = f"{MOST_OF_AN_OWNER} of yours, and {MOST_IN_ALL} in all"
            raise RefusalError(
                429, f"too many documents are waiting ({limits}); try later", {"Retry-After": "10"}
            )

    def close(self) -> None:
        self._closed.set()
        while self._thread.is_alive():
            self.wake()
            if worker := self._worker:
                worker.terminate()
            self._thread.join(0.1)

    def _run(self) -> None:
        served: dict[str, float] = {}
        while not self._closed.is_set():
            self._woken.clear()
            with suppress(RefusalError, OSError):  # the disk is full, or the document was deleted
                self._documents.remove_expired()
                if waiting := self._documents.waiting():
                    # Owners take turns, so that no one's pile keeps the others waiting.
                    job = min(waiting, key=lambda own: served.get(own[0], 0.0))
                    served[job[0]] = time.monotonic()
                    self._translate(*job)
                    continue
            if not self._woken.wait(_IDLE_SECONDS):
                self._dismiss()
        self._dismiss()

    def _translate(self, owner: str, kind: str, id: str) -> None:
        if error := self._ask(owner, kind, id):
            error = error.replace(f"{self._settings.model}: ", "")
            for option, field in _OPTIONS.items():
                error = error.replace(option, field)
            failed = self._documents.job(id)._replace(state=FAILED, error=error[:_LONGEST_ERROR])
            if (owner, kind, id) in self._documents.waiting():  # or else it was deleted
                self._documents.advance(id, failed)

    def _ask(self, *file: str) -> str:
        """Gives what went wrong, if anything."""
        if not self._worker or self._worker.poll() is not None:
            self._dismiss()
            command, pipe = [sys.executable, "-P", "-m", f"{__name__}_worker"], subprocess.PIPE
            # In a group of its own, Ctrl+C reaches the server alone.
            self._worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, process_group=0)
        worker, settings = self._worker, self._settings
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            order = [str(settings.model), settings.memory, settings.threads, str(settings.data), *file]
            worker.stdin.write(json.dumps(order) + "\n")
            worker.stdin.flush()
        if answer := worker.stdout.readline():
            return json.loads(answer)
        return "" if worker.wait() == -signal.SIGTERM or self._closed.is_set() else _DIED

    def _dismiss(self) -> None:
        if worker := self._worker:
            self._worker = None
            worker.communicate()
