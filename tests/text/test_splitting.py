import pytest

from dragoman.text.sentences import sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Open it.|[1][2]| Then save it.|²| Close the file.|3| Go on.|[4]",
        "(See the list.)| Then go.",
        "-o, --output FILE|     write the result",
        "Name:| _____| Date:| ___/___/___",
        "Use version 2.5 Beta, No.1 Street or list[1] Now.",
        "Fill  in the ____ here...[1] Or not",
    ],
)
def test_notes_columns_and_blanks_keep_sentences_apart(marked):
    text = marked.replace("|", "")
    assert [span.of(text) for span in sentences(text, "en")] == [own.strip() for own in marked.split("|")]
