"""Times `serve` on `multi30k` German to English, and with --soak, keeps it busy with all kinds of request."""

import argparse
import asyncio
import json
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import httpx
from documents import write_document
from timing import DRAGOMAN, fastest

import dragoman
from dragoman.formats.files import read_lines

PAIR = {"source": "de", "target": "en"}
Ask = tuple[str, str, object]  # method, path and body


class Server:
    def __init__(self, port: int, key: str, process: int) -> None:
        self.port, self.key, self._process, self.statuses = port, key, process, Counter[int]()

    def megabytes(self) -> float:
        """Its own, without the mapped model."""
        return (
            int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{self._process}/status").read_text())[1]) / 1024
        )

    def send(self, asks: list[Ask], clients: int) -> tuple[list[float], float]:
        """The milliseconds of each request, and the requests a second."""
        waiting, times = iter(asks), []

        async def run() -> None:
            await asyncio.gather(*(self._client(waiting, times.append) for _ in range(clients)))

        start = time.perf_counter()
        asyncio.run(run())
        return times, len(asks) / (time.perf_counter() - start)

    async def _client(self, asks: Iterator[Ask], record: Callable[[float], None]) -> None:
        """Bare HTTP, since a full client would take much of the two cores."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        for method, path, value in asks:
            body, start = b"" if value is None else json.dumps(value).encode(), time.perf_counter()
            head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.key}\r\n"
            writer.write(
                f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
            )
            answer = (await reader.readuntil(b"\r\n\r\n")).decode()
            await reader.readexactly(int(re.search(r"content-length: (\d+)", answer)[1]))
            self.statuses[int(answer.split()[1])] += 1
            record(1000 * (time.perf_counter() - start))
        writer.close()


@contextmanager
def serving(model: Path) -> Iterator[Server]:
    with subprocess.Popen(
        [*DRAGOMAN, "serve", model, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            port = next(found for line in process.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))[1]
            yield Server(int(port), (model / "workbench/owner.key").read_text(), process.pid)
        finally:
            process.terminate()


def spread(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, 99% {quantiles(times, n=100)[-1]:.0f} ms"


def translating(texts: list) -> list[Ask]:
    return [("POST", "/translate", PAIR | {"q": text}) for text in texts]


def measure(model: Path, lines: list[str], folder: Path) -> None:
    (folder / "text.de").write_text("\n".join(lines * 10) + "\n")
    command = (
        len(lines) * 10 / fastest(2, *DRAGOMAN, "translate", model, folder / "text.de", "--to", "en").seconds
    )
    with serving(model) as server:
        for clients in (1, 32):
            times, rate = server.send(translating(lines), clients)
            print(f"{clients} client(s): {spread(times)}, {rate:.0f} a second")
        rate = server.send(translating([lines[:1000], lines[1000:2000]] * 5), 1)[1] * 1000
        print(f"Batches of 1,000: {rate:.0f} lines a second; the command {command:.0f}; {rate / command:.0%}")
        write_document(folder / "long.docx", lines, 300)
        with httpx.Client(
            base_url=f"http://127.0.0.1:{server.port}",
            headers={"Authorization": f"Bearer {server.key}"},
            trust_env=False,
        ) as client:
            job = client.post(
                "/api/documents",
                data=PAIR,
                files={"file": ("long.docx", (folder / "long.docx").read_bytes())},
            )
            time.sleep(2)
            times = server.send(translating(lines[:500]), 1)[0]
            state = client.get(f"/api/documents/{job.json()['id']}").json()["state"]
        print(f"Beside a document job, then {state}: {spread(times)}")
        assert set(server.statuses) == {200}, server.statuses


def soak(model: Path, lines: list[str], retrain: Callable[[], object]) -> None:
    chance, taught = random.Random(1), []

    def ask() -> Ask:
        kind, text = chance.random(), f"{chance.choice(lines)} {chance.randrange(10**6)}"
        if kind < 0.03:
            taught.append(text)
            return (
                "POST",
                "/api/corrections",
                PAIR | {"texts": [text], "translations": [chance.choice(lines)]},
            )
        if kind < 0.15:
            return "POST", "/api/translate", PAIR | {"texts": [text], "explain": True, "alternatives": 2}
        if kind < 0.25:
            return chance.choice(
                [
                    ("GET", "/languages", None),
                    ("GET", "/metrics", None),
                    ("POST", "/translate", {"q": 1}),
                    ("POST", "/detect", {"q": text}),
                ]
            )
        return translating([text])[0]

    with serving(model) as server, ThreadPoolExecutor(1) as trainer:
        for tenth in range(10):
            if tenth == 3:
                trainer.submit(retrain)
            rate = server.send([ask() for _ in range(10_000)], 32)[1]
            print(
                f"{10_000 * (tenth + 1):,}: {rate:.0f} a second, {server.megabytes():.0f} MB",
                flush=True,
            )
        reloads = re.search(
            r"\ndragoman_reloads_total (\d+)",
            httpx.get(f"http://127.0.0.1:{server.port}/metrics", trust_env=False).text,
        )[1]
    lost = set(taught) - {own.source for own in dragoman.load(model).corrections()}
    print(f"{dict(server.statuses)}; {reloads} reload(s); {len(lost)} of {len(taught):,} corrections lost")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the multi30k folder")
    parser.add_argument("--soak", action="store_true")
    arguments = parser.parse_args()
    data = arguments.data
    lines = [*read_lines(data / "test.de"), *read_lines(data / "dev.de")]
    with tempfile.TemporaryDirectory() as name:
        model = Path(name) / "model"
        train = [
            *DRAGOMAN,
            "train",
            data / "train.de.xz",
            data / "train.en.xz",
            "--pairs",
            "de-en",
            "-o",
            model,
        ]
        subprocess.run(train, check=True, capture_output=True)
        if arguments.soak:
            soak(
                model,
                lines,
                lambda: subprocess.run([*train, "--effort", "fast"], check=True, capture_output=True),
            )
        else:
            measure(model, lines, Path(name))


if __name__ == "__main__":
    main()
