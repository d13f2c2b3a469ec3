import json
from pathlib import Path

import pytest
from reference.documents import job, same, shouted

from dragoman.errors import DragomanError
from dragoman.formats.documents.opening import open_document
from dragoman.markup.stripping import strip
from dragoman.text.markup import text_of

FILES = "You have {n, plural, one {# file} other {# files}} here."


def messages(text, name="a.json"):
    return open_document(text.encode(), Path(name))


def translate(text, change=shouted, name="a.json", **languages):
    return messages(text, name).translated(job(change, **languages)).data.decode()


def icu(message, change=shouted, name="a.json", **languages):
    return json.loads(translate(json.dumps({"m": message}), change, name, **languages))["m"]


def texts(tree):
    return [text_of(passage.content) for passage in messages(json.dumps(tree)).passages()]


def test_only_the_values_change():
    source = '{\r\n\t"a" : ["tea", 1.50, {}, "\\"caf\\u00e9\\"\\n"], // note\r\n\t"b":{"c":"a <b>b<\\/b>",},}'
    expected = (
        '{\r\n\t"a" : ["TEA", 1.50, {}, "\\"CAF\\u00c9\\"\\n"], // note\r\n\t"b":{"c":"A <b>B<\\/b>",},}'
    )
    assert translate(source) == expected
    assert [passage.context for passage in messages(source).passages()] == ["a.0", "a.3", "b.c"]


def test_identifiers_paths_and_code_stay():
    kept = [
        "main_window",
        "Images/Sun.png",
        "/home",
        "https://a.org/b",
        "#ff0000",
        "sun1",
        "onClick",
        "en-US",
    ]
    kept += ["a.b = (a.b / 100) * 90;", "MMM d, yyyy", "{{count}}", "1.5", "true"]
    words = ["OK", "Yes/No", "e-mail", "Loading...", "Hello {{name}}", "x = the width", "{{count}}pcs"]
    assert texts({"kept": kept, "words": words, "type": "button", "idType": "Type"}) == [*words, "Type"]


def test_metadata_stays():
    entry = {
        "message": "Hi $USER$",
        "description": "A greeting",
        "placeholders": {"user": {"example": "Ann"}},
    }
    assert texts({"hi": entry}) == ["Hi $USER$"]
    assert texts({"error": {"message": "No", "description": "Not so"}, "a": "Yes"}) == ["No", "Not so", "Yes"]
    arb = {"@@locale": "en", "hi": "Hello", "@hi": {"description": "A greeting"}}
    output = translate(json.dumps(arb, indent=2), target="pt-BR")
    marked = {"@@x-machine-translated-from": "en"} | arb | {"@@locale": "pt_BR", "hi": "HELLO"}
    assert output == json.dumps(marked, indent=2)
    assert (messages(output).source, messages(output).machine_made) == ("pt-BR", True)


def test_i18next_gets_the_plural_keys_of_the_target():
    source = {"f_one": "a file", "f_other": "see $t(app.name) files", "reason_other": "else"}
    many = "SEE $t(app.name) FILES"
    expected = {"f_one": "A FILE", "f_few": many, "f_many": many, "f_other": many, "reason_other": "ELSE"}
    assert translate(json.dumps(source, indent=1), target="pl") == json.dumps(expected, indent=1)


def test_each_branch_is_a_whole_sentence():
    assert texts([FILES]) == ["You have {n} file here.", "You have {n} files here."]
    assert icu(FILES) == "YOU HAVE {n, plural, one {# FILE} other {# FILES}} HERE."
    twice = "{n, plural, one {It} other {They}} left; {n, plural, one {it is} other {they are}} gone"
    assert texts([twice]) == ["It left; it is gone", "They left; they are gone"]


def test_words_outside_a_branch_may_agree_with_it():
    def agreeing(content):
        return ["Hier ", "sind " if "files" in text_of(content) else "ist ", content[1], " davon."]

    assert icu(FILES, agreeing) == "Hier {n, plural, one {ist #} other {sind #}} davon."


@pytest.mark.parametrize(
    "message",
    [
        FILES,
        "{n,plural,offset:1 =0{nobody} =1{just {host}} one{{host} and # other} other{{host} and # others}}",
        "{g, select,\n  male {he has {n, plural, one {# cat} other {# cats}}}\n  other {they have none}\n}",
        "{a, plural, one {# cat} other {# cats}} and {b, plural, one {# dog} other {# dogs}}",
        "it''s '{'here'}' # {n, plural, one {'#'# cat} other {# cats''}} on {d, date, ::yMMMd}",
        'see <a href="{url}">the list</a> of {n, plural, =1 {one cat} other {<b>#</b> cats}}',
    ],
)
def test_a_message_keeps_its_shape(message):
    assert icu(message, same) == message
    assert icu(message).lower() == message.lower()
    assert icu(message) != message


@pytest.mark.parametrize(
    ("message", "languages", "expected"),
    [
        ("{n, plural, one {# a} other {# b}}", "en ja", "{n, plural, other {# B}}"),
        (
            "{n, plural, one {# a} other {# b}}",
            "en ru",
            "{n, plural, one {# A} few {# B} many {# B} other {# B}}",
        ),
        ("{n, plural, one {a} other {# b}}", "en fr", "{n, plural, =1 {A} one {# B} many {# B} other {# B}}"),
        (
            "{n, plural, one {# a} few {# b} many {# c} other {# d}}",
            "ru en",
            "{n, plural, one {# A} other {# C}}",
        ),
        ("{n, selectordinal, one {# a} two {# b} other {# c}}", "en de", "{n, selectordinal, other {# C}}"),
    ],
)
def test_plurals_have_the_categories_of_the_target(message, languages, expected):
    source, target = languages.split()
    assert icu(message, source=source, target=target) == expected


def test_a_number_that_moves_into_another_plural_keeps_its_meaning():
    message = "{a, plural, other {# cats}} {b, plural, other {# dogs}}"
    assert icu(message, target="ja") == "{a, plural, other {{b, plural, other {{a, number} CATS # DOGS}}}}"


def test_an_apostrophe_does_not_swallow_an_argument():
    def elided(content):
        return ["l'", *content]

    assert icu("{n, select, other {{x} a}}", elided) == "{n, select, other {l''{x} a}}"
    assert icu("{n, select, other {{x} a}}", elided, "a.arb") == "{n, select, other {l’{x} a}}"
    assert icu("{x} a", elided) == "l’{x} a"
    assert icu("Delete '{x}'", elided) == "l'Delete '{x}'"


def test_the_samples(data):
    for path in (data / "formats/json").iterdir():
        source = path.read_bytes()
        assert json.loads(open_document(source, path).translated(job()).data) == json.loads(source)
    found = open_document((path := data / "formats/json/test03.json").read_bytes(), path).passages()
    assert [text_of(passage.content) for passage in found] == ["Sample Konfabulator Widget", "Click Here"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": "b" "c"}', "line 2: the JSON is broken"),
        ("[" * 100_000, "more than 100 deep"),
        ('[\n"{n, plural, one {a} other {b}"]', "line 2: the ICU message is broken at its end"),
        (json.dumps(["{n, select, other {" * 5000]), "at most 50 plurals and selects"),
        (
            json.dumps(["".join(f"{{n{n}, select, a {{a}} other {{b}}}}" for n in range(40))]),
            "at most 500 ways",
        ),
    ],
    ids=["json", "deep", "icu", "selectors", "combinations"],
)
def test_what_is_refused(text, message):
    with pytest.raises(DragomanError, match=message):
        messages(text)


def test_markdown_and_named_variables_are_not_words():
    source = "see **new** [help](a_b.md), `git add` or :name"
    assert icu(source) == "SEE **NEW** [HELP](a_b.md), `git add` OR :name"
    assert texts([source]) == ["see new help, `git add` or :name"]


@pytest.mark.parametrize("message", ["{{count}} files", "{n, plural, other {# files}}", "{x, number} files"])
def test_a_count_is_translated_as_a_number(message):
    (passage,) = messages(json.dumps([message])).passages()
    assert strip(passage.content).text == "731 files"
