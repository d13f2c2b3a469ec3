import random
import re

import pytest

from dragoman.markup.cells import Sentence
from dragoman.markup.placing import place
from dragoman.markup.stripping import strip
from dragoman.text.inline import parse_inline, write_inline
from dragoman.text.markup import Tag, joined, tags_in, text_of
from dragoman.text.segments import Link, Span, Tokeniser
from dragoman.text.sentences import sentences

FRENCH = Tokeniser("fr")
TAG = re.compile("<[^>]+>")


def placed(content, translation, links):
    stripped = strip(content)
    sides = [
        [Span(*token[1:]) for token in FRENCH.segment(text).tokens] for text in (stripped.text, translation)
    ]
    whole = Sentence(
        Span(0, len(stripped.text)), translation, [Link(sides[0][i], sides[1][j]) for i, j in links]
    )
    return place(stripped, [whole], FRENCH)


@pytest.mark.parametrize(
    ("source", "links", "wanted"),
    [
        (
            'the <b>blue</b> <a href="?x=1&amp;y=2">folder</a>',
            "00 12 21",
            'le <a href="?x=1&amp;y=2">dossier</a> <b>bleu</b>',
        ),
        ("<b>Blue</b> folder", "01 10", "Dossier <b>bleu</b>"),
        ("<i>the <b>blue</b> folder</i>", "12 21", "<i>le dossier <b>bleu</b></i>"),
        ("the blue folder<x/>", "00 12 21", "le dossier bleu<x/>"),
        ("the blue<x/> folder here", "00 12 21 33", "le dossier bleu<x/> ici"),
        ("the <x/> folder", "00 11", "le <x/> dossier"),
        ("H<sub>2</sub>O now", "01 10", "vite H<sub>2</sub>O"),
        ("<b>F</b>older", "00", "<b>D</b>ossier"),
        ("the 1<sup>st</sup> page", "00 11 22", "la première<sup></sup> page"),
        ("the 2<sup>nd</sup> page", "00 11 22", "la 2<sup>ème</sup> page"),
        ("go <b>up</b> now", "00 22", "va <b>haut</b> vite"),
        ("<b>print</b> <i>range</i>", "00 10", "<b>Druckbereich</b><i></i>"),
    ],
)
def test_tags_follow_their_words(source, links, wanted):
    translation = " ".join(TAG.sub("", wanted).split())
    content, _ = placed(parse_inline(source), translation, [(int(i), int(j)) for i, j in links.split()])
    assert write_inline(content) == wanted


@pytest.mark.parametrize("translation", ["731 page", "page", "731 page 731"])
def test_a_kept_tag_comes_once_whatever_the_engine_does(translation):
    field = Tag("field", ["3"], kept=True)
    content, _ = placed(["Page ", field], translation, [])
    assert list(tags_in(content)) == [field]
    assert sorted(text_of(content).split()) == ["3", "page"]


@pytest.mark.parametrize("step", [1, -1])
def test_sentences_are_spaced_as_the_target_has_it(step):
    source, wanted = ["<b>Go.</b> Stop.", "<b>走。</b>停。"][::step]
    stripped = strip(parse_inline(source))
    spans = sentences(stripped.text, "en")
    translations = TAG.sub(" ", wanted).split()
    own = [Sentence(span, text, []) for span, text in zip(spans, translations, strict=True)]
    assert write_inline(place(stripped, own, FRENCH).content) == wanted


THREE = Tag("field", ["3"], kept=True)


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (["Page ", THREE, " of ", THREE, "."], "Page 731 of 732."),
        (["Room 731, page ", THREE], "Room 731, page 732"),
        (["Table ", THREE, ".", THREE], "Table [X1X].[X2X]"),
        (["A", THREE, " or ", THREE, " 000"], "A[X1X] or [X2X] 000"),
        ([Tag("n", ["{n}"], kept=True, counts=True), " of ", Tag("x", ["{x}"], kept=True)], "731 of [X1X]"),
    ],
)
def test_a_number_stands_in_for_a_number_that_stands_alone(content, wanted):
    assert strip(content).text == wanted
    assert placed(content, wanted, []).content == content


def tree(chance, codes, depth=0):
    parts = []
    for _ in range(chance.randint(1, 5)):
        kind = chance.random()
        if kind < 0.55:
            parts.append(chance.choice(["one ", "two", " three ", ", ", "fo", " "]))
        else:
            inner = tree(chance, codes, depth + 1) if kind < 0.8 and depth < 3 else ()
            parts.append(Tag(next(codes), inner) if kind < 0.92 else Tag(next(codes), ["42"], True))
    return joined(parts)


def parents(content, parent=None):
    return [
        own
        for tag in content
        if isinstance(tag, Tag)
        for own in [(tag.code, parent), *parents(tag.content, tag.code)]
    ]


@pytest.mark.parametrize("seed", range(300))
def test_any_links_give_each_tag_once_under_its_parent(seed):
    chance = random.Random(seed)
    content = tree(chance, iter(range(10_000)))
    bare = strip(content).text
    assert text_of(placed(content, bare, []).content) == text_of(content)
    words = [token.text for token in FRENCH.segment(bare).tokens]
    order = chance.sample(range(len(words)), len(words))
    translation = " ".join(words[i].upper() for i in order)
    links = [(i, j) for j, i in enumerate(order) if chance.random() < 0.8]
    links += [(chance.choice(order), chance.choice(order)) for _ in words[:2]]
    result = placed(content, translation, links).content
    assert sorted(parents(result), key=str) == sorted(parents(content), key=str)
    assert "".join(text_of(result).replace("42", "").split()) == re.sub(
        r"\[X\d+X\]|7\d\d|\s", "", translation
    )


@pytest.mark.parametrize("route", [{}, {"engine": "phrase"}, {"engine": "phrase,ngram"}])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("en", "Please <i>bring <b>your</b></i> <a href='x'>passport</a><x/>."),
        ("fr", "Veuillez <i>apporter <b>votre</b></i> <a href='x'>passeport</a><x/>."),
    ],
)
def test_tags_do_not_change_the_wording_on_any_route(town_hall, source, text, route):
    ((best,),) = town_hall.alternatives([text], source, "de", explain=True, **route)
    assert TAG.sub("", best.text) == town_hall.translate(TAG.sub("", text), source, "de", **route)
    assert "<a href='x'>Reisepass</a>" in best.text
    assert sorted(TAG.findall(best.text)) == sorted(TAG.findall(text))
    pairs = [(link.source.of(text), link.target.of(best.text)) for link in best.links]
    assert any(one.startswith("pass") and other == "Reisepass" for one, other in pairs)


def test_tags_in_training_text_are_no_words(train):
    model = train(
        en=["the <b>blue</b> folder", "a <i>red</i> door"] * 2,
        fr=["le dossier <b>bleu</b>", "une porte <i>rouge</i>"] * 2,
    )
    texts = ["the blue folder", "Enter <file>"]
    assert model.translate(texts, engine="phrase") == ["le dossier bleu", "Enter <file>"]
