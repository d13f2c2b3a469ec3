"""The shell, and the views for translating, the memory and the routes, in a real browser."""

import re
from itertools import product

import pytest

import dragoman
from dragoman.service.keys import add_key

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
NEW = "You can collect your passport at the library on Friday."
STORED = "The blue bin costs 86 euros per year."


def choose_pair(page, source="en", target="de"):
    page.get_by_label("Source language").select_option(source)
    page.get_by_label("Target language").select_option(target)
    return page


def translate(page, text):
    page.get_by_label("Text to translate").fill(text)
    page.wait_for_selector(".output:not([aria-busy]) .word")
    return page.locator(".output")


def word(page, pane, text):
    return page.locator(f"{pane} .word").get_by_text(text, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


@pytest.fixture
def page(visit, server):
    return choose_pair(visit(server, permissions=["clipboard-read", "clipboard-write"]))


def test_the_key_leaves_the_address_and_can_be_forgotten_and_entered(visit, server):
    page = visit(server, "memory", key="")
    expect(page.locator("main")).to_contain_text("the permission “memory”")
    page.goto(f"{server.url}/#key={server.key}")
    expect(page.locator("#account")).to_have_text("Owner")
    assert server.key not in page.url
    page.reload()
    press(page, "Owner")
    press(page, "Forget my key")
    press(page, "Enter a key")
    for key, shown in (("wrong", "dialog >> text=not valid"), (server.key, "#account >> text=Owner")):
        page.get_by_label("Key", exact=True).fill(key)
        page.keyboard.press("Enter")
        expect(page.locator(shown)).to_be_visible()


def test_sentences_keep_their_layout_and_are_marked_flagged_and_copied(page, town_hall):
    lines = [STORED, "", "The wombat devours quinces."]
    output, wanted = translate(page, "\n".join(lines)), town_hall.translate("\n".join(lines), "en", "de")
    assert output.text_content() == wanted
    expect(output.locator(".match")).to_have_text(wanted.split("\n")[0])
    expect(output.locator(".doubtful").first).to_be_visible()
    expect(page.locator(".remarks")).to_contain_text("Sentence 2, untranslated")
    press(page, "Copy")
    expect(page.locator(".toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == wanted


def test_a_late_answer_is_dropped(page):
    held = []
    page.route("**/api/translate", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/translate"):
        page.get_by_label("Text to translate").fill(NEW)
    while not held:
        page.wait_for_timeout(10)
    output = translate(page, STORED)
    held[0].continue_()
    page.wait_for_timeout(200)
    assert output.text_content() == "Die blaue Tonne kostet 86 Euro pro Jahr."


def test_pointing_at_either_side_lights_the_other(page):
    translate(page, f"😀😀 {NEW}")
    word(page, ".output", "Bibliothek").hover()
    expect(page.locator(".mirror .lit")).to_have_text("library")
    word(page, ".mirror", "Friday").hover(force=True)  # the text area lies on top
    expect(page.locator(".output .lit")).to_have_text("Freitag")


def test_an_alternative_is_chosen_from_the_keyboard_and_outlasts_more_typing(page):
    output = translate(page, NEW)
    before = output.text_content()
    word(page, ".output", "können").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(first := page.get_by_role("menuitem").first).to_be_focused()
    after = before.replace("Ihren", first.text_content())
    page.keyboard.press("Enter")
    expect(output).to_have_text(after)
    assert after != before
    word(page, ".output", "Freitag").hover()
    expect(page.locator(".mirror .lit")).to_have_text("Friday")
    expect(translate(page, f"{NEW} {STORED}").locator(".edited")).to_have_text(after)
    press(page, "Revert")
    expect(output).to_contain_text(before)


def test_a_correction_is_saved_listed_and_undone_and_markup_stays_text(page, server):
    source, target = f"Bring {MARKUP} tomorrow", f"Morgen {MARKUP} mitbringen"
    output = translate(page, source)
    expect(output).to_contain_text(MARKUP)
    press(page, "Edit")
    page.get_by_label("Translation of").fill(target)
    press(page, "Save as correction")
    expect(output.locator(".match")).to_have_text(target)
    expect(page.locator(".why .stored")).to_contain_text(target)
    assert not page.locator("main img").count()
    page.goto(f"{server.url}/#/memory?tab=corrections")
    expect(page.locator("tbody .text")).to_have_text([source, target])
    page.locator("tbody").get_by_text("Undo").click()
    expect(page.get_by_text("No corrections yet")).to_be_visible()
    assert server.owner.get("/api/corrections").json()["total"] == 0


def test_a_guest_is_told_what_is_missing(visit, server):
    page = choose_pair(visit(server, key=""))
    expect(translate(page, STORED).locator(".match")).to_be_visible()
    expect(page.locator(".why")).to_contain_text("the permission “memory”")
    press(page, "Edit")
    page.get_by_label("Translation of").fill("Anders.")
    press(page, "Save as correction")
    expect(page.locator("dialog")).to_contain_text("the permission “correct”")


def test_a_glossary_is_uploaded_used_and_deleted_and_markup_stays_text(page):
    def upload(name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
        page.locator("input[type=file]").set_input_files(file)

    output = translate(page, NEW)
    press(page, "Manage glossaries")
    upload("terms.pdf", "")
    expect(page.locator("dialog .notice")).to_contain_text("not a known glossary")
    # A whole tag would be no part of a term.
    upload(f"{MARKUP}.csv", f"en,de\nlibrary,Bücherei\npassport,Pass {MARKUP[:-1]}\n")
    expect(page.locator("dialog .glossary")).to_contain_text(f"{MARKUP}.csv")
    expect(output.locator(".term").last).to_have_text("Bücherei")
    expect(output).to_contain_text("<img src=x")
    assert not page.locator("main img, dialog img").count()
    press(page, f"Delete {MARKUP}.csv")
    press(page, "Delete")
    expect(output).to_contain_text("Bibliothek")


def test_too_long_a_text_and_a_lost_server_are_explained(page):
    page.get_by_label("Text to translate").fill("a " * 10_001)
    expect(page.locator(".remarks")).to_contain_text("20,000 characters")
    page.route("**/api/translate", lambda route: route.abort(), times=1)
    page.get_by_label("Text to translate").fill(STORED)
    expect(page.locator(".remarks")).to_contain_text("does not answer")
    press(page, "Try again")
    expect(page.locator(".output")).to_contain_text("Tonne")


def test_the_memory_is_searched_in_three_ways(visit, server):
    page = choose_pair(visit(server, "memory"))
    page.get_by_role("searchbox").fill(STORED.replace("blue", "😀 purple"))
    expect(page.locator(".stored").first.locator("del, ins")).to_have_text(["blue", "😀 purple"])
    page.get_by_role("link", name="Dictionary").click()
    page.get_by_placeholder("A word", exact=True).fill("library")
    expect(page.locator(".entry li").first).to_contain_text("Bibliothek")
    page.get_by_text("See it in context").click()
    expect(page.locator(".stored").first.locator(".hit")).to_contain_text(["library", "Bibliothek"])


def test_the_matrix_leads_to_a_pair_whose_pivot_text_is_shown(visit, server, town_hall):
    page = visit(server, "routes")
    expect(page.locator(".cell")).to_have_count(len(town_hall.pairs))
    page.get_by_label("French → German: Via English").click()
    press(page, "Translate this pair")
    translate(page, "La bibliothèque est fermée, mais votre passeport est prêt.")
    expect(page.locator(".stop [lang=en]")).to_contain_text("library")
    expect(page.locator(".phrases")).to_have_count(2)


def test_a_vote_into_arabic_on_a_phone_behind_a_key(visit, serve, tmp_path):
    words = {
        "en": (["boys", "men", "doctors"], ["read", "buy", "see"], ["books", "letters", "papers"]),
        "ar": (["الأولاد", "الرجال", "الأطباء"], ["يقرأون", "يشترون", "يرون"], ["الكتب", "الرسائل", "الصحف"]),
        "fr": (
            ["garçons", "hommes", "médecins"],
            ["lisent", "achètent", "voient"],
            ["livres", "mots", "pages"],
        ),
    }
    texts = {tag: list(map(" ".join, product(*own)))[1:] for tag, own in words.items()}
    model = dragoman.train(texts, tmp_path / "model", pairs="en-ar,en-fr,fr-ar")
    key = add_key(tmp_path / "keys", "amal")
    server = serve("--keys", tmp_path / "keys", model=model)
    page = visit(server, key="", viewport={"width": 360, "height": 700})
    expect(page.locator("main")).to_contain_text("An API key is needed")
    page.goto(f"{server.url}/#key={key}")
    choose_pair(page, "en", "ar")
    page.get_by_label("Route", exact=True).select_option(label="Direct + via French")
    expect(output := translate(page, "boys read books")).to_have_attribute("dir", "rtl")
    expect(page.locator(".voters .pivot")).to_have_text("garçons lisent livres")
    expect(page.locator(".vote.chosen")).to_have_text(
        [re.compile(rf"{own}\d+%") for own in output.inner_text().split()]
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 360
