"""Terms, tags and checks on `office` English to German, by a direct route, a pivot and a consensus."""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import dragoman
from dragoman.formats.files import read_lines

LANGUAGES = ("en", "de", "fr", "es")
ROUTES = ("direct", "via:fr", "direct+via:fr,es")
WORD = re.compile(r"\w+")


def trained(data: Path, folder: str) -> dragoman.Model:
    files = [
        [data / f"{part}.{tag}{'.xz' * (part == 'train')}" for tag in LANGUAGES] for part in ("train", "dev")
    ]
    return dragoman.train(files[0], folder, dev=files[1], pairs="en-de,en-fr,fr-de,en-es,es-de")


def reference_terms(data: Path, sources: list[str], references: list[str]) -> list[dict[str, str]]:
    """By segment: the words of four letters or more that are surely linked to one such word and no other."""
    own = [[WORD.findall(line) for line in lines] for lines in (sources, references)]
    more = [[WORD.findall(line) for line in read_lines(data / f"train.{tag}.xz")] for tag in LANGUAGES[:2]]
    aligned = dragoman.align_words(
        *([" ".join(words).lower() for words in a + b] for a, b in zip(own, more, strict=True))
    )
    terms = []
    for source, target, links, scores in zip(*own, aligned.positions(), aligned.link_scores(), strict=False):
        lefts, rights = Counter(i for i, _ in links), Counter(j for _, j in links)
        alone = [
            (i, j)
            for (i, j), score in zip(links, scores, strict=True)
            if lefts[i] == rights[j] == 1 and score > 0.8
        ]
        terms.append(
            {source[i].lower(): target[j] for i, j in alone if j and min(len(source[i]), len(target[j])) > 3}
        )
    return terms


def has(text: str, word: str) -> bool:
    return word.lower() in WORD.findall(text.lower())


def missed(terms: list[dict[str, str]], sources: list[str], free: list[str]) -> dict[str, str]:
    """The terms that the references use for most of a word's occurrences, and the free output misses once."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for own in terms:
        for term, wording in own.items():
            uses[term][wording] += 1
    segments = Counter(word for line in sources for word in set(WORD.findall(line.lower())))
    usual = {
        term: own.most_common(1)[0][0] for term, own in uses.items() if 2 * max(own.values()) > segments[term]
    }
    return {
        term: wording
        for own, text in zip(terms, free, strict=True)
        for term, wording in own.items()
        if usual.get(term) == wording and not has(text, wording) and term != wording
    }


def one_by_one(
    model: dragoman.Model, route: str, sources: list[str], terms: list[dict[str, str]], free: list[str]
) -> tuple[list[str], list[tuple[int, str]]]:
    """Each segment under a glossary of its own reference's terms that it missed; and those, by row."""
    lacking = [
        {term: word for term, word in own.items() if term != word and not has(text, word)}
        for own, text in zip(terms, free, strict=True)
    ]
    texts = [
        model.translate(line, "en", "de", route=route, glossary=own) if own else text
        for line, own, text in zip(sources, lacking, free, strict=True)
    ]
    return texts, [(row, word) for row, own in enumerate(lacking) for word in own.values()]


def as_a_whole(
    model: dragoman.Model, route: str, sources: list[str], terms: list[dict[str, str]], free: list[str]
) -> tuple[list[str], list[tuple[int, str]]]:
    """Likewise with one glossary, which also binds the segments whose references have other wordings."""
    glossary = missed(terms, sources, free)
    due = [
        (row, glossary[w])
        for row, line in enumerate(sources)
        for w in WORD.findall(line.lower())
        if w in glossary
    ]
    return model.translate(sources, "en", "de", route=route, glossary=glossary), due


def tagged(line: str, chance: random.Random) -> str:
    """Up to three pairs of tags, side by side or nested, around up to three words each."""
    words, spans = line.split(" "), []
    for name in "biu":
        start = chance.randrange(len(words))
        end = min(start + chance.randrange(3), len(words) - 1)
        if not any(
            a < start <= b < end or start <= a <= end <= b or start <= a <= b <= end for a, b in spans
        ):
            spans.append((start, end))
            head, _, tail = words[start].rpartition("\0")
            words[start] = f"{head}<{name}>\0{tail}"
            head, _, tail = words[end].partition("\1")
            words[end] = f"{head}\1</{name}>{tail}"
    return re.sub("[\0\1]", "", " ".join(words))


def tags_hold(source: str, text: str, free: str) -> bool:
    """Each comes out once and well nested, around the words of the untagged translation."""
    ours = re.compile("</?[biu]>")
    ElementTree.fromstring(f"<p>{''.join(ours.findall(text))}</p>")
    return sorted(ours.findall(text)) == sorted(ours.findall(source)) and ours.sub("", text) == free


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the office folder")
    parser.add_argument("--part", default="test")
    parser.add_argument("--model", help="one that is trained already")
    arguments = parser.parse_args()
    sources, references = (read_lines(arguments.data / f"{arguments.part}.{tag}") for tag in LANGUAGES[:2])
    terms, chance = reference_terms(arguments.data, sources, references), random.Random(1)
    marked = [tagged(line, chance) for line in sources]
    with tempfile.TemporaryDirectory() as folder:
        model = dragoman.load(arguments.model) if arguments.model else trained(arguments.data, folder)
        for route in ROUTES:
            free = model.translate(sources, "en", "de", route=route)
            print(f"{route}: BLEU {dragoman.score(free, references)['bleu']:.2f}")
            for way in (one_by_one, as_a_whole):
                texts, due = way(model, route, sources, terms, free)
                share = sum(has(texts[row], word) for row, word in due) / len(due)
                bleu = dragoman.score(texts, references)["bleu"]
                print(f"  {way.__name__}: {share:.1%} of {len(due):,} terms, BLEU {bleu:.2f}", flush=True)
            texts = model.translate(marked, "en", "de", route=route)
            print(f"  tags hold in {sum(map(tags_hold, marked, texts, free)):,} of {len(texts):,} segments")


if __name__ == "__main__":
    main()
