import io
import sqlite3
import time
import zipfile
from contextlib import closing

import pytest

import dragoman
from dragoman.service.jobs import MOST_OF_AN_OWNER

PAGE = '<p>Where is the <b>swimming pool</b>? We collect <a href="/g"><i>glass</i> today</a>.</p>'
XLIFF_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>
<trans-unit id="a"><source>The red kiosk is closed.</source></trans-unit>
<trans-unit id="b"><source>The green kiosk is open.</source></trans-unit>
<trans-unit id="c"><source>The blue kiosk is new.</source></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">
<file id="f"><unit id="a"><segment><source>The red kiosk is closed.</source></segment></unit>
<unit id="b"><segment><source>The green kiosk is open.</source></segment></unit>
<unit id="c"><segment><source>The blue kiosk is new.</source></segment></unit></file></xliff>"""
PO = "".join(
    f'msgid "The {words}."\nmsgstr ""\n\n'
    for words in ("red kiosk is closed", "green kiosk is open", "blue kiosk is new")
)
LONG = "\n".join(f"The library {n} is open on day {n % 97} and costs euros." for n in range(1500))


@pytest.fixture(scope="module")
def server(serve, tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys"
    keys = {name: dragoman.add_key(file, name) for name in ("ann", "bob")}
    server = serve("--keys", file)
    server.keys, server.ann, server.bob = keys, *map(server.client, keys.values())
    return server


class Document:
    def __init__(self, client, name, data, wait=True, **fields):
        fields = {"source": "en", "target": "de", **fields}
        answer = client.post("/api/documents", files={"file": (name, data)}, data=fields)
        assert answer.status_code == 202, answer.text
        self.client, self.path = client, f"/api/documents/{answer.json()['id']}"
        if wait:
            self.wait()

    def wait(self, until=lambda about: about["state"] in ("ready", "failed")):
        deadline = time.monotonic() + 200
        while not until(about := self.client.get(self.path).json()):
            assert time.monotonic() < deadline
            time.sleep(0.03)
        return about

    def segments(self, **query):
        return self.client.get(f"{self.path}/segments", params=query).json()["segments"]

    def save(self, number, *target, confirmed=True):
        return self.client.put(
            f"{self.path}/segments/{number}", json={"target": target, "confirmed": confirmed}
        )

    def download(self):
        return self.client.get(f"{self.path}/download")


def taught(server, word):
    found = server.owner.get("/api/corrections").json()["corrections"]
    return [own for own in found if word in own["source"]]


@pytest.mark.parametrize(
    "name", ["html/okapi_intro_test.html", "po/af-pootle.po", "srt/capability_tester.srt", "json/test01.json"]
)
def test_an_unedited_download_is_what_translate_writes(server, data, tmp_path, name):
    path = data / "formats" / name
    document = Document(server.ann, path.name, path.read_bytes(), retarget="true")
    dragoman.load(server.model).translate_file(path, tmp_path / path.name, "en", "de", retarget=True)
    assert document.download().content == (tmp_path / path.name).read_bytes()


def test_tags_are_written_where_they_were_put(server):
    document = Document(server.ann, "page.html", PAGE)
    assert [own["source"] for own in document.segments()] == [
        ["Where is the ", 1, "swimming pool", -1, "?"],
        ["We collect ", 1, 2, "glass", -2, " today", -1, "."],
    ]
    document.save(0, 1, "Wo", -1, " ist <das>\nBad?")
    assert "machine-translated" in document.download().text
    document.save(1, 1, "Heute ", 2, "Glas", -2, -1, "!")
    written = document.download()
    assert '<p><b>Wo</b> ist &lt;das&gt; Bad? <a href="/g">Heute <i>Glas</i></a>!</p>' in written.text
    assert "machine-translated" not in written.text
    assert written.headers["content-disposition"].endswith("page.de.html")
    assert document.wait().items() >= {"confirmed": 2, "words": 9, "confirmed_words": 9}.items()


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (["Glas", 1, -1], "tag 2 is missing"),
        ([2, "Glas", -2, 1, "heute", -1], "tag 2 is out of place"),
        ([-1, 2, "Glas", -2, 1], "tag 1 is out of place"),
        ([1, 2, "Glas", -2, -1, 2], "more often"),
        ([], "empty"),
    ],
)
def test_faulty_tags_cannot_be_confirmed_and_a_draft_loses_none(server, target, cause):
    document = Document(server.ann, "page.html", PAGE)
    assert cause in document.save(1, *target).json()["error"]
    assert document.save(1, *target, confirmed=False).status_code == 200
    written = document.download().text
    places = [written.index(tag) for tag in ('<a href="/g">', "<i>", "</i>", "</a>")]
    assert places == sorted(places)
    assert written.count("<i>") == 1
    assert document.save(1, "Glas", 3, confirmed=False).status_code == 400


def test_a_confirmation_is_learnt_repeated_and_replaced(server):
    text = "The zorbium is closed.\nWe collect glass.\nThe zorbium is closed.\nThe zorbium is closed today."
    document = Document(server.owner, "a.txt", text)
    (repeated,) = document.save(0, "Das Zorbhaus ist geschlossen.").json()["repeated"]
    assert (repeated["number"], repeated["target"]) == (2, ["Das Zorbhaus ist geschlossen."])
    (changed,) = document.client.post(f"{document.path}/refresh").json()["segments"]
    assert "Zorbhaus" in changed["target"][0]
    assert document.download().text.count("Zorbhaus") == 3
    assert document.client.get(f"{document.path}/segments/3/matches").json()[0]["match"]["correction"]
    for _ in range(2):
        document.save(0, "Die Zorbhalle ist zu.")
        assert [own["target"] for own in taught(server, "zorbium")] == ["Die Zorbhalle ist zu."]
    document.save(3, "Heute ist sie zu.")
    assert taught(server, "closed today")[0]["before"] == "The zorbium is closed."


def test_a_variable_stays_one_in_what_is_learnt(server):
    text = "<p>Quux <code>one</code> before <code>two</code> now.</p>"
    Document(server.owner, "a.html", text).save(0, "Jetzt ", 2, " nach ", 1, " quuxen.")
    again = Document(server.owner, "b.html", text.replace("one", "six"))
    assert "Jetzt <code>two</code> nach <code>six</code> quuxen." in again.download().text


def test_without_permissions_nothing_is_learnt_or_shown_of_the_memory(server):
    document = Document(server.ann, "a.txt", "The frobnik is here.\nWe collect glass today.")
    assert document.save(0, "Der Frobnik ist da.").json()["segment"]["state"] == "confirmed"
    assert not taught(server, "frobnik")
    assert document.segments()[1]["match"].keys() == {"percent", "kind"}
    assert server.ann.get(f"{document.path}/segments/1/matches").status_code == 403


@pytest.mark.parametrize(
    ("name", "text"), [("a.xlf", XLIFF_1), ("b.xlf", XLIFF_2), ("c.po", PO)], ids=["1", "2", "po"]
)
def test_only_what_is_confirmed_loses_the_mark_and_a_draft_is_never_replaced(server, name, text):
    document = Document(server.ann, name, text)
    document.save(0, "Rot ist zu.")
    document.save(1, "Grün ist", confirmed=False)
    written = document.download().text
    unchecked = {"a.xlf": "needs-review", "b.xlf": 'state="initial"', "c.po": "fuzzy"}[name]
    assert written.count(unchecked) == 2
    assert written.index("Rot ist zu.") < written.index(unchecked)
    assert Document(server.ann, name, written).wait().items() >= {"segments": 1, "kept": 2}.items()


def test_a_confirmed_message_with_other_placeholders_is_kept_but_not_used(server):
    document = Document(server.ann, "a.po", '#, c-format\nmsgid "Open %s now"\nmsgstr ""\n')
    assert document.save(0, "Jetzt öffnen").json()["segment"]["flags"][0]["kind"] == "placeholders"
    assert 'fuzzy, c-format\nmsgid "Open %s now"\nmsgstr "Jetzt öffnen"' in document.download().text


def test_a_wholly_confirmed_word_file_is_not_marked(server, data):
    document = Document(server.ann, "a.docx", (data / "formats/docx/BoldWorld.docx").read_bytes())

    def parts():
        archive = zipfile.ZipFile(io.BytesIO(document.download().content))
        return b"".join(map(archive.read, archive.namelist()))

    assert b"MachineTranslation" in parts()
    document.save(0, "Servus ", *(part for part in document.segments()[0]["source"] if isinstance(part, int)))
    assert b"Servus" in parts()
    assert b"MachineTranslation" not in parts()


def test_a_document_keeps_its_glossary(server):
    terms = server.ann.post("/api/glossaries", files={"file": ("t.csv", "en,de\nkiosk,Büdchen\n")}).json()[
        "id"
    ]
    document = Document(server.ann, "a.txt", "The kiosk is closed.", glossary=terms)
    server.ann.delete(f"/api/glossaries/{terms}")
    assert server.ann.post(f"{document.path}/refresh").json() == {"segments": []}
    assert (
        document.segments()[0]["terms"][0].items()
        >= {"wording": "Büdchen", "span": {"start": 4, "end": 9}}.items()
    )
    assert document.save(0, "Der Kiosk ist zu.").json()["segment"]["flags"][0]["kind"] == "term"


def test_only_the_owner_sees_it(server):
    document = Document(server.ann, "a.txt", "Hello")
    calls = ["GET ", "GET /segments", "GET /download", "PUT /segments/0", "POST /refresh", "DELETE "]
    for method, end in (call.split(" ") for call in calls):
        assert server.bob.request(method, document.path + end, json={"target": []}).status_code == 404
    assert server.bob.get("/api/documents").json() == []
    assert server.ann.delete(document.path).status_code == 204
    assert document.download().status_code == 404


def test_mistakes_are_named(server):
    for name, fields, cause in [("a.pdf", {}, "save it as DOCX"), ("a.txt", {"target": "xx"}, "xx")]:
        answer = server.ann.post(
            "/api/documents", files={"file": (name, "x")}, data={"source": "en", "target": "de", **fields}
        )
        assert answer.status_code == 400
        assert cause in answer.json()["error"]
    assert Document(server.ann, "a.docx", "no archive").wait()["error"].startswith("a.docx: ")
    assert "choose retarget" in Document(server.ann, "a.xlf", XLIFF_1, target="fr").download().json()["error"]


def test_libretranslate_files_belong_to_their_key_and_expire(server):
    def translate():
        fields = {"source": "auto", "target": "de", "api_key": server.keys["ann"]}
        files = {"file": ("a.txt", "Where is the swimming pool?")}
        return server.guest.post("/translate_file", files=files, data=fields).json()["translatedFileUrl"]

    url = translate()
    assert (
        server.guest.get(url, params={"api_key": server.keys["ann"]}).text
        == "Wo befindet sich das Schwimmbad?"
    )
    assert [client.get(url).status_code for client in (server.guest, server.bob)] == [400, 404]
    assert [server.ann.delete(url).status_code, server.ann.get(url).status_code] == [204, 404]
    url = translate()
    with closing(sqlite3.connect(server.model / "workbench/workspace.sqlite")) as database, database:
        database.execute("UPDATE jobs SET ended = '2001-01-01'")
    assert server.ann.get(url).status_code == 404
    broken = server.ann.post("/translate_file?source=en&target=de", files={"file": ("a.docx", "x")})
    assert broken.status_code == 400


def test_jobs_are_limited_cancelled_and_taken_up_after_a_restart(server):
    edited = Document(server.ann, "a.txt", "Hello")
    edited.save(0, "Hal", confirmed=False)
    endless = Document(server.bob, "a.txt", "\n".join([LONG] * 20), wait=False)
    waiting = [Document(server.bob, "a.txt", "Hello", wait=False) for _ in range(MOST_OF_AN_OWNER - 1)]
    assert server.bob.post("/api/documents", files={"file": ("a.txt", "Hello")}).status_code == 429
    assert waiting[0].download().status_code == 409
    for document in (*waiting, endless):
        server.bob.delete(document.path)
    document = Document(server.ann, "a.txt", LONG, wait=False)
    assert document.wait(lambda about: about["translated"])["state"] == "running"
    server.restart()
    edited.client = document.client = server.ann
    assert document.wait()["translated"] == len(document.download().text.split("\n")) == 1500
    assert [own["number"] for own in document.segments(start=1498)] == [1498, 1499]
    assert edited.download().text == "Hal"
    assert "Error" not in server.log
