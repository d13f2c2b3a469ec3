"""An installed Apertium pair."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from dragoman.combination.ballots import Hypothesis
from dragoman.engines.outside.service import Answer, OutsideError, Query, Service

_RESERVED = re.compile(r"[\[\]\\^$/@<>{}*#+]")  # in Apertium's stream format
_ESCAPED = re.compile(r"\\(.)")
_STOP = ".[]"  # ends a sentence, as Apertium's own reader of text does
_TAGGER = re.compile(r"\|(\s*apertium-tagger [^|]*)\|")
_NO_MARKS = "-n"  # on unknown words


class Apertium(Service):
    """Runs the mode's pipeline as the `apertium` script does, but for the tagger.

    That learns from its input, even across a flush, so it is started anew for each sentence.
    """

    def __init__(self, mode: str, timeout: float) -> None:
        self._mode, self._timeout = mode, timeout

    def can_spell(self, text: str) -> bool:
        """The last stage takes a tilde for its own mark, even if it is escaped."""
        return "~" not in text and "\0" not in text

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        texts = [_RESERVED.sub(r"\\\g<0>", query.text) + _STOP for query in queries]
        for place, stage in enumerate(self._stages):
            batches = [[text] for text in texts] if place % 2 else [texts]
            texts = [text for batch in batches for text in self._through(stage, batch)]
        plain = (_ESCAPED.sub(r"\1", text.replace(_STOP, "").replace("[]", "")) for text in texts)
        return [[Hypothesis(re.sub(" +", " ", text))] for text in plain]

    @cached_property
    def _stages(self) -> list[str]:
        """Every second one is a tagger."""
        if not (program := shutil.which("apertium")):
            raise OutsideError("Apertium is not installed; on Debian, run: apt install apertium")
        data = os.environ.get("APERTIUM_DATADIR") or Path(program).resolve().parents[1] / "share" / "apertium"
        modes = {path.stem: path for path in sorted(Path(data, "modes").glob("*.mode"))}
        if self._mode not in modes:
            raise OutsideError(f"Apertium has no pair {self._mode!r}; it has: {', '.join(modes) or 'none'}")
        return _TAGGER.split(self._run(["apertium-wblank-mode", "-z", str(modes[self._mode])]))

    def _through(self, stage: str, texts: Sequence[str]) -> list[str]:
        command = ["bash", "-o", "pipefail", "-c", stage, "apertium", _NO_MARKS]
        *results, _ = self._run(command, "".join(text + "\0" for text in texts)).split("\0")
        if len(results) < len(texts) or any(map(str.strip, results[len(texts) :])):
            raise OutsideError(f"Apertium's {self._mode} does not keep sentences apart; upgrade that pair")
        return results[: len(texts)]

    def _run(self, command: list[str], text: str = "") -> str:
        try:
            return subprocess.run(
                command,
                input=text.encode(errors="replace"),
                capture_output=True,
                check=True,
                timeout=self._timeout,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
            ).stdout.decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise OutsideError(f"Apertium's {self._mode} did not finish in time; raise --timeout") from None
        except (OSError, subprocess.CalledProcessError):
            raise OutsideError(
                f"Apertium failed; see what `echo test | apertium {self._mode}` says"
            ) from None
