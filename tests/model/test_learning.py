import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT

import dragoman
from dragoman import Context

KNOWN, NEW = "Please bring your passport.", "Pay the levy at the town hall."
LEARNER = """
import sys, dragoman
model = dragoman.load(sys.argv[1])
for number in range(int(sys.argv[3])):
    model.learn(f"{sys.argv[2]} word{number}x", f"mot{number}x", "en", "fr")
    print(number, flush=True)
"""


@pytest.fixture
def model(town_hall, tmp_path):
    return dragoman.load(shutil.copytree(town_hall.path, tmp_path / "model"))


def best(model, text, source="en", target="fr", **options):
    return next(model.alternatives([text], source, target, **options))[0]


def run(*arguments):
    command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_a_correction_counts_at_once_after_a_restart_and_until_it_is_forgotten(model):
    texts = ["the levy", NEW, KNOWN, "The office is closed."]
    before = model.translate(texts, "en", "fr")
    model.learn("the levy", "la redevance", "en", "fr")
    for opened in (model, dragoman.load(model.path)):
        after = opened.translate(texts, "en", "fr")
        assert after[0] == "la redevance"
        assert "la redevance" in after[1]
    assert best(model, "the levy").engine == "correction"
    assert len(dragoman.load(model.path).forget("the levy").corrections) == 1
    assert model.translate(texts, "en", "fr") == before


def test_a_new_word_for_a_known_one_holds_until_a_later_correction(model):
    other = "Your passport is at the town hall."
    model.learn(KNOWN, "Veuillez apporter votre livret.", "en", "fr")
    assert "livret" in model.translate(other, "en", "fr")
    model.learn("Please show your passport.", "Veuillez montrer votre passeport.", "en", "fr")
    assert "passeport" in model.translate(other, "en", "fr")
    assert [own.source for own in model.undo()] == ["Please show your passport."]
    assert "livret" in model.translate(other, "en", "fr")


@pytest.mark.parametrize("options", [{}, {"engine": "phrase,ngram"}])
@pytest.mark.parametrize(
    "lesson", [("la redevance", "die Abgabe", "fr", "de"), ("the fee", "die Abgabe", "en", "de")]
)
def test_corrections_reach_pivot_routes_and_their_legs(model, lesson, options):
    model.learn(*lesson)
    assert "Abgabe" in model.translate("Veuillez payer la redevance à la mairie.", "fr", "de", **options)


def test_corrections_come_before_the_memory_and_outlast_training(model):
    first = best(model, KNOWN)
    assert (first.engine, first.match.kind) == ("memory", "exact")
    assert first.match.origin.startswith("town-hall.tmx, line")
    model.learn(KNOWN, "Passeport, s'il vous plaît !", "en", "fr")
    assert model.learn(KNOWN, "Passeport, s'il vous plaît !", "en", "fr") == []
    again = dragoman.train(ROOT / "examples/town-hall.tmx", model.path, pairs="en-fr", effort="fast")
    assert again.translate(KNOWN) == "Passeport, s'il vous plaît !"
    assert again.forget(KNOWN).segments == []
    assert again.translate(KNOWN) == first.text


def test_the_same_context_comes_first_and_then_the_newest(model):
    model.learn("Open", "Ouvrir", "en", "fr", context=Context(key="menu"))
    model.learn("Open", "Ouvert", "en", "fr", context=Context(before="Status"))
    model.learn("Open", "Ouverture", "en", "fr")
    contexts = [Context("menu"), Context("", "Status"), Context("other")]
    found = [own[0] for own in model.alternatives(["Open"] * 3, "en", "fr", contexts=contexts)]
    assert [(own.text, own.match.kind) for own in found] == [
        ("Ouvrir", "in context"),
        ("Ouvert", "in context"),
        ("Ouverture", "exact"),
    ]


def test_a_correction_keeps_its_tags_and_lends_its_words_to_others(model):
    model.learn("Press <b>Go</b>", "Appuyez <b>sur Go</b>", "en", "fr")
    assert model.translate("Press <b>Go</b>", "en", "fr") == "Appuyez <b>sur Go</b>"
    assert model.translate('Press <g id="7">Go</g>', "en", "fr") == 'Appuyez sur <g id="7">Go</g>'


def test_an_exact_match_that_breaks_a_term_is_flagged(model):
    result = best(model, KNOWN, glossary={"passport": "livret"})
    assert (result.engine, [flag.kind for flag in result.flags]) == ("memory", ["term"])


def test_a_forgotten_segment_leaves_the_memory_at_once_and_the_engines_with_training(tmp_path):
    texts = {
        "en": ["the red door", "a secret plan", "the plan"],
        "fr": ["la porte rouge", "un dessein caché", "le plan"],
    }
    model = dragoman.train(texts, tmp_path)
    gone = model.forget("a secret plan", source="en", everywhere=True)
    assert [own.target for own in gone.segments] == ["un dessein caché"]
    assert model.matches("a secret plan", "en", "fr") == model.matches("un dessein caché", "fr", "en") == [[]]
    assert "caché" in model.translate("a secret plan", "en", "fr")
    assert "caché" not in dragoman.train(texts, tmp_path).translate("a secret plan", "en", "fr")
    assert not any("caché".encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_only_edited_units_of_a_file_are_learnt(model, tmp_path):
    entries = "".join(
        f'msgid "{text}"\nmsgstr ""\n\n' for text in (NEW, "The zorglub is closed. Call us on %d May.")
    )
    (tmp_path / "a.po").write_text('msgid ""\nmsgstr "Language: fr\\n"\n\n' + entries)
    model.translate_file(tmp_path / "a.po", tmp_path / "b.po", "en")
    assert model.learn_from(tmp_path / "b.po") == []
    (tmp_path / "b.po").write_text((tmp_path / "b.po").read_text().replace("zorglub est", "guichet est"))
    (learnt,) = model.learn_from(tmp_path / "b.po")
    assert (learnt.source_language, learnt.target_language) == ("en", "fr")
    assert model.translate_file(tmp_path / "a.po", tmp_path / "c.po", "en").totals()["recalled"] == 1
    assert learnt.target in (tmp_path / "c.po").read_text().replace('"\n"', "")
    assert model.forget_from(tmp_path / "b.po").corrections == [learnt]


def test_results_do_not_depend_on_how_corrections_arrived(model, tmp_path):
    lessons = [
        (f"the item{n % 40}x is in room {n}", f"le truc{n % 23}x est en salle {n}") for n in range(300)
    ]
    texts = [f"Please bring the item{n}x." for n in range(40)]
    model.learn(*zip(*lessons[:260], strict=True), "en", "fr")
    for lesson in lessons[260:]:
        model.learn(*lesson, "en", "fr")
    together = model.translate(texts, "en", "fr")
    assert together == [dragoman.load(model.path).translate(text, "en", "fr") for text in texts]
    assert sum("truc" in text for text in together) == 40


@pytest.mark.parametrize("translation", ["", " <b></b>", "x" * 20_001, "\ud800"])
def test_one_bad_correction_stores_none(model, translation):
    with pytest.raises(dragoman.DragomanError, match="nothing was learnt"):
        model.learn(["one", "two"], ["un", translation], "en", "fr")
    assert model.corrections() == []


def test_acknowledged_corrections_survive_a_kill_other_writers_and_training(model):
    def learner(name, count):
        command = [sys.executable, "-c", LEARNER, model.path, name, str(count)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    with learner("killed", 10**6) as killed, learner("steady", 60) as steady, ThreadPoolExecutor() as pool:
        told = [killed.stdout.readline() for _ in range(20)]
        training = pool.submit(
            dragoman.train, ROOT / "examples/town-hall.tmx", model.path, pairs="en-fr", effort="fast"
        )
        time.sleep(0.2)
        killed.kill()
        told += killed.stdout.readlines()
        assert steady.wait() == 0
    stored = {own.source for own in training.result().corrections()}
    assert {f"killed word{int(line)}x" for line in told} | {f"steady word{n}x" for n in range(60)} <= stored


def test_the_commands(model):
    languages = "--from", "en", "--to", "fr"
    assert (
        "as number 1"
        in run("learn", model.path, "--text", "the levy", "--translation", "la taxe", *languages).stderr
    )
    assert [own["target"] for own in json.loads(run("corrections", model.path, "--json").stdout)] == [
        "la taxe"
    ]
    assert "Forgot 1 correction" in run("forget", model.path, "--last").stderr
    again = run("forget", model.path, "--text", "the levy")
    assert (again.returncode, "no such correction" in again.stderr) == (2, True)


def test_an_open_model_follows_a_restored_file(model):
    file = model.path / "corrections.sqlite"
    model.learn("one", "un", "en", "fr")
    backup = file.read_bytes()
    model.learn("zork", "perdu", "en", "fr")
    assert model.translate("zork", "en", "fr") == "perdu"
    file.write_bytes(backup)
    dragoman.load(model.path).learn("blip", "nouveau", "en", "fr")
    assert model.translate(["zork", "blip", "one"], "en", "fr") == ["zork", "nouveau", "un"]
