import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.formats.files import read_lines
from dragoman.text.characters import SPACES
from dragoman.text.segments import Kind, Tokeniser, kind_of


def split(text, language="en", **options):
    return [token.text for token in Tokeniser(language, **options).segment(text).tokens]


@pytest.mark.parametrize(
    "word", ["विद्यालय", "பள்ளி", "می\u200cروم", "ma'ã", "cafe\u0301", "3D", ".5", "file.txt", "e.g."]
)
def test_a_word_is_one_token(word):
    assert split(f"({word})") == ["(", word, ")"]


def test_word_characters_are_set_by_language():
    assert split("EU:s", "sv") == split("EU:s", "de", word_characters=":") == ["EU:s"]
    assert split("EU:s", "de") == ["EU", ":", "s"]


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("fr", "L'usine qu’il voit", "L' usine qu’ il voit"),
        ("en", "The man's dogs don't", "The man 's dogs don't"),
        ("de", "Ein- und Ausgang, E-Mail: -5,5°", "Ein- und Ausgang , E - Mail : -5,5 °"),
        ("zh", "这个机场的安全工作，3个", "这个 机场 的 安全 工作 ， 3 个"),
        ("ja", "私は学生です。", "私 は 学生 です 。"),
        ("th", "ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
        ("en", "See https://example.org/a_(b)?x=1&y=2.", "See https://example.org/a_(b)?x=1&y=2 ."),
        ("zh", "访问https://example.org了解", "访问 https://example.org 了解"),
        ("de", "50%ige Lösung, 5 % mehr", "50 % ige Lösung , 5 % mehr"),
    ],
)
def test_tokens(language, text, tokens):
    assert split(text, language) == tokens.split()


def test_a_space_groups_digits_only_where_the_language_does_so():
    assert split("1 250,50", "fr", groups_by_space=True) == ["1 250,50"]
    assert split("page 1 250") == ["page", "1", "250"]


def test_pretokenised_text_splits_at_ascii_spaces_alone():
    assert split(" 10\xa0km  a\tb, ", pretokenised=True) == ["10\xa0km", "a\tb,"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "%2$d",
            "%(name)s",
            "%PRODUCT%",
            "{owner}",
            "{user name}",
            "{{box.name}}",
            "[X7X]",
            "@@x@@",
            "$HOME",
        ),
        *(
            r"C:\1\new",
            r"C:\Program Files\New Folder\a.txt",
            "/usr/bin",
            "my-file.txt",
            ".odt",
            "--delete-all",
        ),
        *(
            "a.b@example.org",
            "example.org/new/file",
            "E11",
            "8x8",
            "🙂",
            '<a href="x y">',
            "<!-- a b -->",
            "\t",
        ),
        "{count, plural, one {# file} other {# files}}",
    ],
)
def test_protected_text_is_one_carried_token(text):
    assert split(f"Send {text} now.") == ["Send", text, "now", "."]
    assert kind_of(text) >= Kind.PLACEHOLDER


def assert_reversible(text, language):
    segment = Tokeniser(language).segment(text)
    assert "".join(segment.pieces) == text.rstrip(SPACES)
    assert all(token.text and text[token.start : token.end] == token.text for token in segment.tokens)


@given(st.text() | st.text("a1 '.,-%{}<>/\\$&;:中ก\u0301\xa0"), st.sampled_from(["en", "fr", "de", "zh"]))
def test_any_text_is_reversible(text, language):
    assert_reversible(text, language)


def test_news_in_every_script_is_reversible(data):
    for path in (data / "ntrex").glob("test.??"):
        for line in read_lines(path)[:200]:
            assert_reversible(line, path.suffix[1:])
