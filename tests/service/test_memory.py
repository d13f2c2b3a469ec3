import pytest

PAIR = {"source": "en", "target": "de"}
SEARCHES = ["matches", "concordance", "dictionary"]


def ask(server, search, text, **options):
    return server.owner.post(f"/api/memory/{search}", json=PAIR | {"text": text} | options)


def cut(text, span):
    return text[span["start"] : span["end"]]


def test_a_match_says_where_it_differs(server):
    text = "The 😀 bin costs 86 euros per year."
    (found,) = ask(server, "matches", text, most=1).json()
    (difference,) = found["differences"]
    assert cut(text, difference["query"]) == "😀"
    assert cut(found["match"]["source"], difference["source"]) == "blue"


@pytest.mark.parametrize(("text", "in_target"), [("LIBRARY", False), ("bibliothek", True)])
def test_the_concordance_marks_both_sides(server, text, in_target):
    found = ask(server, "concordance", text, in_target=in_target, most=3).json()
    assert [cut(own["source"], own["source_spans"][0]) for own in found] == ["library"] * 3
    assert all("Bibliothek" in cut(own["target"], own["target_spans"][0]) for own in found)


def test_the_dictionary_has_each_word_once_and_no_marks_or_numbers(server):
    known, unknown = ask(server, "dictionary", "Library, 12 xqz xqz").json()
    assert (known["word"], known["translations"][0]["text"]) == ("Library", "Bibliothek")
    assert unknown == {"word": "xqz", "translations": []}


def test_the_dictionary_goes_through_a_pivot(town_hall):
    (entry,) = town_hall.look_up("bibliothèque", "fr", "de")
    texts, chances = zip(*entry.translations, strict=True)
    assert texts[0] == "Bibliothek" and len(set(texts)) == len(texts)
    assert list(chances) == sorted(chances, reverse=True)


@pytest.mark.parametrize("search", SEARCHES)
def test_searching_needs_its_permission(server, search):
    answer = server.guest.post(f"/api/memory/{search}", json=PAIR | {"text": "library"})
    assert answer.status_code == 403 and "'memory'" in answer.json()["error"]


@pytest.mark.parametrize("search", SEARCHES)
def test_odd_queries_are_answered_or_refused(server, search):
    assert ask(server, search, "a " * 2501).status_code == 400
    assert ask(server, search, "library", target="xx").status_code == 400
    for text in ("", " ", r"\u0000", r"\ud800", r"a\nb", "<b>", "{0} 12"):
        body = f'{{"source": "en", "target": "de", "text": "{text}"}}'
        answer = server.owner.post(
            f"/api/memory/{search}", content=body, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code in (200, 400), text


def test_sentences_are_found_by_code_points(server):
    text = "Hello 😀. See Dr. Lee today.\n\nBye"
    spans = server.guest.post("/api/sentences", json={"text": text, "language": "en"}).json()["spans"]
    assert [cut(text, span) for span in spans] == ["Hello 😀.", "See Dr. Lee today.", "Bye"]
    assert server.guest.post("/api/sentences", json={"text": text, "language": "xx"}).status_code == 400
