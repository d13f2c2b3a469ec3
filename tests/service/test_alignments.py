import gzip
import io
import zipfile

import pytest

import dragoman
from dragoman.formats.beads import parse_beads
from dragoman.formats.tmx import read_tmx
from dragoman.formats.units import Made
from dragoman.service.answers import RefusalError
from dragoman.service.received import received

MARKUP = "<img src=x onerror=alert(1)>"
ENGLISH = ["The town hall opens at 9.", "Pay 1250 euros.", "Call 555 today.", f"Room 12 is {MARKUP} closed."]
FRENCH = [
    "La mairie ouvre à 9.",
    "Payez 1 250 euros.",
    "Appelez le 555.",
    f"La salle 12 est {MARKUP} fermée.",
]
DIAGONAL = [[[at], [at]] for at in range(4)]


def upload(client, source=ENGLISH, target=FRENCH, names=("a.en", "a.fr"), **form):
    texts = (own if isinstance(own, bytes) else "\n".join(own).encode() for own in (source, target))
    files = dict(zip(("source_file", "target_file"), zip(names, texts, strict=True), strict=True))
    return client.post("/api/alignments", files=files, data={"lines": True} | form)


@pytest.fixture
def path(server):
    return f"/api/alignments/{upload(server.owner).json()['id']}"


def edit(server, path, action, **asked):
    version = server.owner.get(path).json()["version"]
    return server.owner.post(f"{path}/edits", json={"version": version, "action": action} | asked)


def sides(server, path):
    return [bead[:2] for bead in server.owner.get(path).json()["beads"]]


def exported(server, path, format):
    with zipfile.ZipFile(io.BytesIO(server.owner.get(f"{path}/export?format={format}").content)) as archive:
        return {name: archive.read(name).decode().splitlines() for name in archive.namelist()}


def test_edits_and_their_history_survive_a_restart(server, path):
    assert sides(server, path) == DIAGONAL
    edit(server, path, "link", source=[1, 2], target=[1, 2])
    server.restart()
    assert sides(server, path) == [DIAGONAL[0], [[1, 2], [1, 2]], DIAGONAL[3]]
    assert edit(server, path, "undo").json()["can_redo"] and sides(server, path) == DIAGONAL
    assert edit(server, path, "undo").status_code == 409
    assert edit(server, path, "redo").json()["added"] == [[[1, 2], [1, 2], None, False]]
    edit(server, path, "undo")
    assert not edit(server, path, "confirm", bead=0).json()["can_redo"]


def test_a_stale_or_impossible_edit_changes_nothing(server, path):
    assert edit(server, path, "link", source=[0, 1], version=7).status_code == 409
    assert edit(server, path, "link", source=[0, 10**30]).status_code == 400
    assert edit(server, path, "confirm", bead=-1).status_code == 400
    assert sides(server, path) == DIAGONAL


def test_only_its_owner_reaches_an_alignment(server, path):
    for own in ("", "/export?format=tmx", "/beads/0/links?version=0"):
        assert server.guest.get(path + own).status_code == 404
    assert server.guest.post(f"{path}/edits", json={"version": 0, "action": "confirm"}).status_code == 404
    assert server.guest.delete(path).status_code == 404 and not server.guest.get("/api/alignments").json()
    assert server.owner.delete(path).status_code == 204 and server.owner.get(path).status_code == 404


def test_only_confirmed_beads_are_a_persons_work(server, path, tmp_path, notes):
    edit(server, path, "confirm", bead=3)
    edit(server, path, "link", source=[0, 1], target=[0, 1])
    (file := tmp_path / "a.tmx").write_bytes(server.owner.get(f"{path}/export?format=tmx").content)
    units = list(read_tmx(file, notes))
    assert [unit.made for unit in units] == [Made.BY_ALIGNMENT, Made.BY_ALIGNMENT, Made.BY_HAND]
    assert [units[0].texts["fr"], units[2].texts["en"]] == [" ".join(FRENCH[:2]), ENGLISH[3]]


def test_saved_links_are_gold_that_scores(server, path):
    links = f"{path}/beads/1/links?version=0"
    assert server.owner.get(links).json()["by"] == "model"
    assert "no bead has" in server.owner.get(f"{path}/export?format=links").json()["error"]
    assert server.owner.put(links, json={"links": [[0, 99, True]]}).status_code == 400
    server.owner.put(links, json={"links": [[2, 2, False], [0, 0, True]]})
    edit(server, path, "link", source=[1])
    edit(server, path, "undo")
    files = exported(server, path, "links")
    assert files["words.gold"] == ["0-0 2?2"] and files["words.en"] == ["Pay 1250 euros ."]
    assert files["words.fr"][0].split()[::2] == ["Payez", "euros"]
    assert dragoman.score_links(["0-0 2-2"], files["words.gold"])["aer"] == 0


def test_gold_beads_number_the_lines_as_the_aligner_does(server):
    english = [*ENGLISH[:2], "", *ENGLISH[2:]]
    files = exported(server, f"/api/alignments/{upload(server.owner, english).json()['id']}", "beads")
    found = dragoman.align_sentences(english, FRENCH).beads
    assert {bead[:2] for bead in parse_beads(files["sentences.gold"], "")} == {bead[:2] for bead in found}
    assert files["sentences.en"] == english


def test_documents_of_two_formats_are_split_into_sentences(server):
    page = f"<html><body><p>{' '.join(FRENCH[:3])}</p></body></html>".encode()
    names = ("../report_en.txt", "report_fr.html")
    facts = upload(server.owner, [" ".join(ENGLISH[:3])], page, names, lines=False).json()["facts"]
    assert (facts["languages"], facts["sizes"]) == (["en", "fr"], [3, 3])


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        (b"", "a b.en", "a b.en: it has no text"),
        (b"junk", "a.docx", "a.docx: "),
        (b"%PDF", "a.pdf", "save it as DOCX"),
        (b"1 2 3", "a.txt", "language cannot be told; give it in the form"),
        (b"Yes.\n" * 30_001, "a.en", "the limit is 30,000"),
        (gzip.compress(b"a" * (11 << 20)), "a.en.gz", "at most 10 MB"),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_named_with_the_cause(server, source, name, cause):
    answer = upload(server.owner, source, names=(name, "a.fr"))
    assert answer.status_code == 400 and cause in answer.json()["error"]


def test_reviewing_from_the_keyboard(server, visit):
    from playwright.sync_api import expect

    page = visit(server, "align")
    for label, name, lines in [
        ("The document", f"{MARKUP}.en", ENGLISH),
        ("Its translation", "a.fr", FRENCH),
    ]:
        file = {"name": name, "mimeType": "text/plain", "buffer": "\n".join(lines).encode()}
        page.get_by_label(label, exact=True).set_input_files(file)
    page.get_by_label("Each line").check()
    page.get_by_role("button", name="Align").click()
    expect(page.get_by_role("listitem").last).to_contain_text(MARKUP)
    expect(page.locator("h1")).to_have_text(f"{MARKUP}.en")
    assert not page.locator("main img").count()
    path = f"/api/alignments/{page.url.rpartition('=')[2]}"

    def press(keys, expected):
        before = server.owner.get(path).json()["version"]
        with page.expect_response(lambda own: "edits" in own.url and own.json()["version"] > before):
            for key in keys.split():
                page.keyboard.press(key)
        assert sides(server, path) == expected

    press("m", [[[0, 1], [0, 1]], *DIAGONAL[2:]])
    press("s", DIAGONAL)
    press("ArrowRight Shift+ArrowDown", [[[0], []], [[1], [0, 1]], *DIAGONAL[2:]])
    press("Space p Space l", DIAGONAL)
    press("Control+z", [[[0], []], [[1], [0, 1]], *DIAGONAL[2:]])
    press("Control+y", DIAGONAL)
    press("Enter", DIAGONAL)
    expect(page.get_by_text("1 confirmed")).to_be_visible()
    page.reload()
    expect(page.locator(".bead.current")).to_contain_text("Pay 1250")

    page.keyboard.press("w")
    expect(page.get_by_text("Proposed by the model")).to_be_visible()
    for key in ["ArrowDown", "ArrowDown", "Space", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    expect(page.locator(".lines .possible")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".bead.current .verdict")).to_contain_text("Words")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saved:
        page.get_by_label("Download Gold links").click()
    assert b"2?2" in zipfile.ZipFile(saved.value.path()).read("words.gold")


def test_a_third_upload_at_once_is_told_to_wait():
    with received([]), received([]), pytest.raises(RefusalError, match="try again"), received([]):
        pass
    with received([]) as files:
        assert files.names == []
