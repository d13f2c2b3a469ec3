"""Trains, tunes and runs an installed Moses with its customary settings, timing only its own programs."""

import gzip
from itertools import groupby
from pathlib import Path

from timing import run

TUNING_ROUNDS = 5
WEIGHTS = {
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.2],
    "TranslationModel0": [0.2] * 4,
    "LexicalReordering0": [0.3] * 6,
    "Distortion0": [0.3],
    "LM0": [0.5],
}
FACTORS = "input-factor=0 output-factor=0"
ORIENTATIONS = "wbe-msd-bidirectional-fe"
REORDERING = f"model/reordering-table.{ORIENTATIONS}.gz"


class Moses:
    """Works in `folder`, and leaves `moses.ini` there for Moses2 and `text.ini` for importing."""

    def __init__(self, home: Path, fast_align: Path, folder: Path, source: str, target: str, threads: int):
        self.bin, self.scripts = home.resolve() / "bin", home.resolve() / "scripts"
        self.fast_align, self.folder = fast_align.resolve(), folder.resolve()
        self.source, self.target, self.threads = source, target, threads
        self.seconds = 0.0

    def train(self) -> float:
        """From `train.LANGUAGE` and `dev.LANGUAGE` in the folder."""
        self._prepare_text()
        self._shell(
            f"{self.bin}/lmplz -o 5 -S 2G -T . --discount_fallback <cased.{self.target} >lm.arpa"
            f" && {self.bin}/build_binary lm.arpa lm.bin"
        )
        self._align()
        self._make_tables()
        weights = WEIGHTS
        for done in range(TUNING_ROUNDS):
            weights = self._tune(weights, done)
        self._configure(weights)
        return self.seconds

    def tokenise(self, text: str, tokens: str, language: str) -> None:
        self._shell(self._tokenising(text, tokens, language))

    def translate(self, text: str, output: str) -> None:
        self.tokenise(text, "input", self.source)
        self._shell(
            f"{self.bin}/moses2 -f moses.ini -threads {self.threads} <input"
            f" | perl {self.scripts}/recaser/detruecase.perl"
            f" | perl {self.scripts}/tokenizer/detokenizer.perl -q -l {self.target} >{output}"
        )

    def _shell(self, *side_by_side: str) -> None:
        started = "".join(f"({command}) & jobs+=($!); " for command in side_by_side)
        script = f'set -eo pipefail; cd "$0"; {started} for job in "${{jobs[@]}}"; do wait $job; done'
        self.seconds += run("bash", "-c", script, self.folder).seconds

    def _tokenising(self, text: str, tokens: str, language: str) -> str:
        return (
            f"perl {self.scripts}/tokenizer/tokenizer.perl -q -l {language} <{text}"
            f" | perl {self.scripts}/recaser/truecase.perl -model case.{language} >{tokens}"
        )

    def _prepare_text(self) -> None:
        recaser = f"perl {self.scripts}/recaser"
        self._shell(
            *(
                f"perl {self.scripts}/tokenizer/tokenizer.perl -q -l {tag} <train.{tag} >tokens.{tag}"
                f" && {recaser}/train-truecaser.perl -corpus tokens.{tag} -model case.{tag}"
                f" && {recaser}/truecase.perl -model case.{tag} <tokens.{tag} >cased.{tag}"
                f" && {self._tokenising(f'dev.{tag}', f'tune.{tag}', tag)}"
                for tag in (self.source, self.target)
            )
        )
        self._shell(
            f"perl {self.scripts}/training/clean-corpus-n.perl cased {self.source} {self.target} clean 1 80"
        )

    def _align(self) -> None:
        self._shell(
            f"mkdir model && paste clean.{self.source} clean.{self.target} | sed 's/\t/ ||| /' >bitext"
        )
        aligner = (
            f"OMP_NUM_THREADS={max(self.threads // 2, 1)} {self.fast_align}/fast_align -d -o -v -i bitext"
        )
        self._shell(f"{aligner} >forward", f"{aligner} -r >backward")
        method = "grow-diag-final-and"
        self._shell(f"{self.fast_align}/atools -c {method} -i forward -j backward >model/aligned.{method}")

    def _make_tables(self) -> None:
        self._shell(
            f"perl {self.scripts}/training/train-model.perl -first-step 4 -last-step 7 -root-dir ."
            f" -corpus clean -f {self.source} -e {self.target} -alignment grow-diag-final-and"
            f" -reordering msd-bidirectional-fe -parallel -cores {self.threads} -sort-buffer-size 2G"
        )
        self._inline_reordering()
        self._shell(
            f"{self.bin}/CreateProbingPT --input-pt inlined --output-dir table --log-prob"
            " --num-scores 4 --num-lex-scores 6"
        )

    def _inline_reordering(self) -> None:
        """Moses2 wants one table. It gets each phrase's 100 likeliest translations, and this is not timed."""
        with (
            gzip.open(self.folder / "model/phrase-table.gz") as phrases,
            gzip.open(self.folder / REORDERING) as orientations,
            (self.folder / "inlined").open("wb") as inlined,
        ):
            rows = (
                [
                    *map(bytes.strip, row.split(b"|||")[:5]),
                    b"",
                    b"{{LexRO %b}}" % more.split(b"|||")[2].strip(),
                ]
                for row, more in zip(phrases, orientations, strict=True)
            )
            for _, rivals in groupby(rows, lambda row: row[0]):
                best = sorted(rivals, key=lambda row: float(row[2].split()[2]), reverse=True)[:100]
                inlined.writelines(b" ||| ".join(row) + b"\n" for row in best)

    def _tune(self, weights: dict[str, list[float]], done: int) -> dict[str, list[float]]:
        """One round of batch MIRA."""
        self._configure(weights)
        self._shell(
            f"{self.bin}/moses2 -f moses.ini -threads {self.threads} -n-best-list lists 100 distinct"
            f" <tune.{self.source}"
        )
        with (self.folder / "lists").open(encoding="utf-8") as lists:
            names = [field[:-1] for field in lists.readline().split("|||")[2].split() if field.endswith("=")]
        (self.folder / "start").write_text("".join(f"{name}= {w}\n" for name in names for w in weights[name]))
        pool = " ".join(f"-S scores.{number} -F features.{number}" for number in range(done + 1))
        self._shell(
            f"{self.bin}/extractor -n lists -r tune.{self.target} --sctype BLEU --scconfig case:true"
            f" -S scores.{done} -F features.{done}"
            f" && {self.bin}/kbmira -r 1 --dense-init start {pool} -o tuned"
        )
        values = list(map(float, (self.folder / "tuned").read_text().split()[1::2]))
        scaled = iter([value / sum(map(abs, values)) for value in values])
        return {name: [next(scaled) for _ in weights[name]] for name in names}

    def _configure(self, weights: dict[str, list[float]]) -> None:
        here = self.folder
        forms = {
            "moses.ini": (f"ProbingPT path={here}/table", "property-index=0", "lm.bin"),
            "text.ini": (
                f"PhraseDictionaryMemory path={here}/model/phrase-table.gz",
                f"path={here}/{REORDERING}",
                "lm.arpa",
            ),
        }
        for name, (table, reordering, lm) in forms.items():
            sections = {
                "input-factors": ["0"],
                "mapping": ["0 T 0"],
                "distortion-limit": ["6"],
                "search-algorithm": ["1"],
                "cube-pruning-pop-limit": ["400"],
                "feature": [
                    *("UnknownWordPenalty", "WordPenalty", "PhrasePenalty", "Distortion"),
                    f"{table} name=TranslationModel0 num-features=4 table-limit=20 {FACTORS}",
                    f"LexicalReordering {reordering} type={ORIENTATIONS}-allff num-features=6 {FACTORS}",
                    f"KENLM name=LM0 order=5 factor=0 path={here}/{lm}",
                ],
                "weight": [
                    "UnknownWordPenalty0= 1",
                    *(f"{n}= {' '.join(map(str, w))}" for n, w in weights.items()),
                ],
            }
            (here / name).write_text(
                "".join("\n".join([f"[{s}]", *lines, "\n"]) for s, lines in sections.items())
            )
