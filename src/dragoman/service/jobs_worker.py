"""The process that translates documents. It reads a job from each line, and answers with a line when done."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from dragoman.errors import DragomanError
from dragoman.model.model import Model
from dragoman.service.answers import RefusalError, fault_report
from dragoman.service.documents_work import Work
from dragoman.service.workspace import Workspace

_NICENESS = 5  # enough to let short requests go first; at the lowest priority, a busy machine would starve it


def _work(model: str, memory: float, threads: int | None, data: str, *file: str) -> str:
    """Gives what went wrong, if anything. The model is opened anew, as it may have been retrained."""
    workspace = Workspace(Path(data), 0)
    try:
        Work(Model(model, memory), workspace, workspace.get(*file), threads).run()
    except (DragomanError, RefusalError) as error:
        return str(error)
    except Exception as error:
        sys.stderr.write(fault_report(error, "translating a document"))
        return "the server failed on this document; its log says where"
    return ""


def _listen(jobs: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        jobs.put(line)
    os._exit(0)  # the server has gone, and its successor will take up the job


def main() -> None:
    with suppress(AttributeError):  # Windows has none
        os.nice(_NICENESS)
    jobs: SimpleQueue[str] = SimpleQueue()
    Thread(target=_listen, args=[jobs], daemon=True).start()
    while True:
        sys.stdout.write(json.dumps(_work(*json.loads(jobs.get()))) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
