import pytest

expect = pytest.importorskip("playwright.sync_api").expect
MARKUP = "<img src=x onerror=alert(1)>"


def open_document(visit, server, name, text):
    page = visit(server, "documents")
    page.get_by_label("Source language").select_option("en")
    page.get_by_label("Target language").select_option("de")
    page.set_input_files(
        "input[type=file]", {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )
    expect(cell(page, 1)).to_be_focused(timeout=120_000)
    return page


def cell(page, number):
    return page.get_by_role("textbox", name=f"Translation {number}", exact=True)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def retype(page, text):
    press(page, "Control+a")
    page.keyboard.insert_text(text)


def downloaded(page):
    with page.expect_download() as started:
        page.locator(".bar").get_by_role("button", name="Download").click()
    return started.value.path().read_text(encoding="utf-8")


def test_confirming_teaches_later_segments_and_drafts_survive_a_reload(visit, server):
    text = "The zorbium is closed.\nWe collect glass.\nThe zorbium is closed.\nThe zorbium is closed today."
    page = open_document(visit, server, "a.txt", text)
    retype(page, "Das Zorbhaus ist geschlossen.")
    press(page, "Enter")
    expect(cell(page, 2)).to_be_focused()
    expect(cell(page, 3)).to_have_text("Das Zorbhaus ist geschlossen.")
    expect(cell(page, 4)).to_contain_text("Zorbhaus")
    expect(page.locator(".bar")).to_contain_text("4 of 16 words confirmed")
    press(page, "Alt+c")
    expect(cell(page, 2)).to_have_text("We collect glass.")
    retype(page, "Wir holen 🍾")
    page.reload()
    expect(cell(page, 2)).to_have_text("Wir holen 🍾")
    cell(page, 4).click()
    expect(page.locator(".offer").first).to_contain_text("correction")
    press(page, "Alt+m")
    expect(cell(page, 4)).to_have_text("Das Zorbhaus ist geschlossen.")
    press(page, "Control+z")
    expect(cell(page, 4)).not_to_have_text("Das Zorbhaus ist geschlossen.")
    assert downloaded(page).startswith("Das Zorbhaus ist geschlossen.\nWir holen 🍾\n")


def test_tags_are_placed_moved_and_never_lost(visit, server):
    page = open_document(visit, server, "a.html", "<p>Where is the <b>pool</b> now?</p>")
    retype(page, "Wo ist das Bad")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Tag 1 is missing")
    press(page, *["Shift+ArrowLeft"] * 3, "Alt+t")
    assert "Wo ist das <b>Bad</b>" in downloaded(page)
    start = {"x": 11, "y": 16}
    cell(page, 1).get_by_label("Start of tag 1").drag_to(cell(page, 1), target_position=start)
    assert "<b>Wo ist das Bad</b>" in downloaded(page)
    cell(page, 1).focus()
    press(page, "End", *["Shift+ArrowLeft"] * 4, "Control+x", "Home", "ArrowRight", "Control+v", "Enter")
    assert "<b>Bad</b>Wo ist das" in downloaded(page)
    expect(page.locator(".bar")).to_contain_text("All 5 words confirmed")


def test_a_long_document_is_built_only_where_it_is_seen(visit, server):
    page = open_document(visit, server, "a.txt", "We collect glass today.\n" * 1200 + "Xyzzy plugh grault.")
    press(page, "Alt+l")
    expect(cell(page, 1201)).to_be_focused()
    expect(cell(page, 1201)).to_be_in_viewport()
    assert page.locator(".segment").count() < 200


def test_markup_in_a_name_a_source_and_a_term_stays_text(visit, server):
    terms = f"en\tde\nkiosk\t{MARKUP}\n"
    glossary = server.owner.post("/api/glossaries", files={"file": (f"{MARKUP}.tsv", terms)}).json()["id"]
    files = {"file": (f"{MARKUP}.html", f"<p>The kiosk has {MARKUP.replace('<', '&lt;')} in it.</p>")}
    about = server.owner.post(
        "/api/documents", files=files, data={"source": "en", "target": "de", "glossary": glossary}
    )
    page = visit(server, f"documents?id={about.json()['id']}")
    expect(page.locator(".source")).to_contain_text(MARKUP, timeout=120_000)
    for selector in ("h1", ".panel .term"):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    assert not page.locator("main img").count()
    page.get_by_label("All documents").click()
    page.get_by_label(f"Delete {MARKUP}.html").click()
    assert not page.locator("main img, dialog img").count()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name=f"{MARKUP}.html")).to_have_count(0)
