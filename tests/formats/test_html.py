import random
import re
from pathlib import Path

import pytest
from lxml import etree
from reference.documents import job, same, shouted

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import open_document
from dragoman.text.markup import Tag, text_of

MARKS = re.compile(r'<!-- machine-translated-from: \w+ -->|<meta name="machine-translated-from"[^>]*>')


def page(text, name="a.html"):
    return open_document(text if isinstance(text, bytes) else text.encode(), Path(name))


def translate(text, change=shouted, name="a.html", **languages):
    return MARKS.sub("", page(text, name).translated(job(change, **languages)).data.decode())


def texts(text):
    return [text_of(passage.content) for passage in page(text).passages()]


def backwards(content):
    return [p if isinstance(p, str) or p.kept else Tag(p.code, backwards(p.content)) for p in content[::-1]]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>The <b>blue</b>\n  door<p>Two", ["The blue door", "Two"]),
        ("<ul><li>One<ul><li>Two</ul>Three</ul>", ["One", "Two", "Three"]),
        ('<nav><a href="/">Home</a> | <a href=x>About us</a></nav>', ["Home", "About us"]),
        ("<p>Fish &amp; chips&nbsp;&#8364;5 < 6", ["Fish & chips\xa0€5 < 6"]),
        ("<p>Town hall<br>\n High Street", ["Town hall\nHigh Street"]),
        ("<pre>one\n  two</pre>", ["one\n  two"]),
        ("<script>if (a<b) x('<p>no')</script><style>p{}</style><title>a <b> c</title>", ["a <b> c"]),
        ("<p>Press <svg><path d='M0'/><title>icon</title></svg>now<!-- x --> please", ["Press now please"]),
        ("<li translate=no>Acme<li>Tea<p class='x notranslate'>Acme<p>Milk", ["Tea", "Milk"]),
        ("<div translate=no><div>Acme</div>Ltd<p translate=yes>Tea</p></div>Milk", ["Tea", "Milk"]),
        ("<pre><code>ls -l</code></pre><p>&nbsp;</p>", []),
    ],
)
def test_passages(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            'the <a href="?x=1&amp;y=2" title=open>file</a>',
            'THE <a href="?x=1&amp;y=2" title="OPEN">FILE</a>',
        ),
        (
            "<p>\n run <code>ls <b>-l</b></code>&nbsp;now\n</p>",
            "<p>\n RUN <code>ls <b>-l</b></code>&nbsp;NOW\n</p>",
        ),
        ("<b>a <i>b</b> c</i> d</u>", "<b>A <i>B</b> C</i> D</u>"),
        ("a</o:>b<o:p></o:p>", "A</o:>B<o:p></o:p>"),
        ("one<BR/>\n two", "ONE<BR/>\n TWO"),
        ("say <i lang=fr>oui</i>", "SAY <i lang=fr>oui</i>"),
        ("<img alt='a > b' src=a.png><input value=a>", "<img alt='A &gt; B' src=a.png><input value=a>"),
        ('<input type=Submit value="go" aria-label="go">', '<input type=Submit value="GO" aria-label="GO">'),
        ('<meta name=description content="tea">', '<meta name=description content="TEA">'),
        ('<?php echo "<p>a" ?>tea <p class="', '<?php echo "<p>a" ?>TEA <p class="'),
    ],
)
def test_only_the_text_of_a_fragment_changes(source, expected):
    assert translate(source) == expected


def test_a_translation_is_never_markup():
    output = translate("<p title='a'>b</p>", lambda _: ["'><i>&"])
    assert output == "<p title='&#39;&gt;&lt;i&gt;&amp;'>'&gt;&lt;i&gt;&amp;</p>"


def test_the_page_says_what_it_now_is():
    source = page('<!DOCTYPE html><html lang="en-GB"><head><title>Tea</title></head><p lang=en>Tea')
    assert (source.source, source.machine_made) == ("en-GB", False)
    data = source.translated(job(shouted, target="ar")).data
    assert data.decode() == (
        '<!DOCTYPE html><html dir="rtl" lang="ar"><head><meta charset="utf-8">'
        '<meta name="machine-translated-from" content="en"><title>TEA</title></head><p lang="ar">TEA'
    )
    assert (page(data).source, page(data).machine_made) == ("ar", True)
    again = page(data).translated(job(same, "ar", "fr")).data.decode()
    assert (again.count("<meta"), again.count('dir="ltr"')) == (2, 1)
    assert page(page("Tea").translated(job()).data).machine_made


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [
        ("ISO-8859-1", "cp1252", "“café”"),
        ("koi8-r", "koi8-r", "чай"),
        ("windows-1252", "utf-8", "café"),
        ("windows-1252", "utf-16", "café"),
    ],
)
def test_encodings(declared, encoding, word):
    source = f'<head><meta http-equiv="Content-Type" content="text/html; charset={declared}"></head>{word}'
    output = translate(source.encode(encoding), lambda content: [*content, " 茶"])
    assert output.lstrip("\ufeff") == source.replace(declared, "utf-8") + " 茶"


def test_xhtml_stays_well_formed_however_tags_move():
    rng = random.Random(1)

    def markup(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(
                ["tea ", "a&#160;b", "<br/>", "<![CDATA[a<b]]>", "&own;", "<a/>", "<!--x-->", "<script/>"]
            )
        name = rng.choice(["a", "b", "span", "div", "code", "span translate='yes'"])
        return f"<{name}>{''.join(markup(depth - 1) for _ in range(3))}</{name.split()[0]}>"

    for _ in range(200):
        source = f'<!DOCTYPE html [<!ENTITY own "Acme">]><html><body>{markup(3)}</body></html>'
        output = etree.fromstring(translate(source, backwards, "a.xhtml"))
        assert sorted("".join(output.itertext())) == sorted("".join(etree.fromstring(source).itertext()))


def test_the_samples_change_only_in_their_declarations(data):
    def body(text):
        return text[text.lower().index("<body") :].replace('lang="de"', 'lang="en"')

    for path in (data / "formats/html").iterdir():
        source = path.read_bytes()
        assert len(page(source).passages()) > 5
        assert texts(translate(source, same)) == texts(source)
        assert re.findall("<[^ >]+", body(translate(source))) == re.findall(
            "<[^ >]+", body(source.decode("latin-1"))
        )


def test_nesting_has_a_limit_that_sloppy_pages_do_not_reach():
    assert len(texts("<table>" + "<tr><td><font><p>tea" * 1000)) == 1000
    with pytest.raises(DragomanError, match="line 1: elements are nested more than 512"):
        page("<div>" * 1000)
