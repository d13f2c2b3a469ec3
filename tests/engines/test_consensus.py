import pytest

import dragoman
from dragoman.engines.base import Request, Translation
from dragoman.engines.consensus import ConsensusEngine
from dragoman.formats.files import read_lines
from dragoman.text.segments import Tokeniser


class Mock:
    def __init__(self, answer):
        self.answer = answer

    def translate(self, requests):
        return [
            [Translation(text, 0, "mock") for text in self.answer(request.segment.text)]
            for request in requests
        ]


def ask(voters, *texts):
    engine = ConsensusEngine.of({name: Mock(answer) for name, answer in voters.items()}, "de")
    return engine.translate(
        [Request(Tokeniser("en").segment(text), "en", "de", explain=True) for text in texts]
    )


def test_faulty_empty_and_failed_engines_abstain():
    voters = {
        "drops": lambda _: ["Sind es 5?"],
        "loops": lambda _: ["Halt! Sind es 5 5 5?"],
        "silent": lambda _: [],
        "blank": lambda _: [""],
        "broken": lambda _: 1 / 0,
        "right": lambda _: ["Halt! Sind es 5?"],
    }
    ((best,),) = ask(voters, "Stop! Is it 5?")
    assert best.text == "Halt! Sind es 5?"
    assert [voice.name for voice in best.voices if voice.weight] == ["right"]
    assert best.notes == ["broken failed, so it abstains: division by zero"]


def test_an_engine_that_fails_on_one_request_still_votes_on_the_others():
    results = ask({"fussy": lambda text: [{"yes": "ja"}[text]], "silent": lambda _: []}, "no", "yes")
    assert [[translation.text for translation in listed] for listed in results] == [[""], ["ja"]]
    assert results[0][0].notes == ["fussy failed, so it abstains: 'no'"]
    assert ask({"silent": lambda _: []}, "no") == [[]]


def test_a_model_s_engines_vote_and_keep_their_links(town_hall):
    source = "Please bring your passport."
    ((best,),) = town_hall.alternatives([source], "en", "fr", engine="phrase,ngram,word", explain=True)
    assert [voice.name for voice in best.voices] == ["phrase", "ngram", "word"]
    assert ("passport", "passeport") in [
        (link.source.of(source), link.target.of(best.text)) for link in best.links
    ]
    assert town_hall.translate(["", " "], "en", "fr", engine="phrase,word") == ["", " "]


@pytest.fixture(scope="module")
def captions(data, tmp_path_factory):
    def lines(part, count):
        return {
            tag: read_lines(data / "multi30k" / part.format(tag))[:count] for tag in ("de", "fr", "cs", "en")
        }

    folder = tmp_path_factory.mktemp("captions")
    model = dragoman.train(
        lines("train.{}.xz", 4000), folder, pairs="de-en,fr-en,cs-en", dev=lines("dev.{}", 400)
    )
    return model, lines("test.{}", 400)


@pytest.mark.parametrize("method", [None, "network", "select", "parallel", "constrained"])
def test_three_sources_beat_the_best_one(captions, method):
    model, test = captions
    also = {"fr": test["fr"], "cs": test["cs"]}
    together = model.translate(test["de"], "de", also=also, method=method)
    alone = max(
        dragoman.score(model.translate(test[tag], tag), test["en"])["bleu"] for tag in ("de", "fr", "cs")
    )
    assert dragoman.score(together, test["en"])["bleu"] > alone + 1
    singly = [
        model.translate(
            test["de"][row], "de", also={tag: own[row] for tag, own in also.items()}, method=method
        )
        for row in range(20)
    ]
    assert singly == together[:20]


@pytest.mark.parametrize("method", ["network", "select", "parallel", "constrained", "mbr", "single"])
def test_a_source_may_be_missing_or_blank(captions, method):
    results = captions[0].translate(
        ["Ein Hund.", "", ""], "de", also={"fr": ["", "Un chien.", ""]}, method=method
    )
    assert ["dog" in text for text in results[:2]] == [True, True] and results[2] == ""


def test_the_default_is_the_best_on_dev(captions):
    (entry,) = captions[0].info()["multi_source"]
    model, test = captions
    texts, also = test["de"][:100], {tag: test[tag][:100] for tag in ("fr", "cs")}
    by_method = {
        method: model.translate(texts, "de", also=also, method=method) for method in entry["dev_scores"]
    }
    default = model.translate(texts, "de", also=also)
    assert [method for method in by_method if by_method[method] == default] == [
        max(by_method, key=entry["dev_scores"].get)
    ]
    assert entry["dev_scores"].keys() == {"single", "network", "select", "parallel", "constrained"}


def test_other_sources_must_be_parallel(captions):
    with pytest.raises(dragoman.DragomanError, match="2 lines but the text in fr has 1"):
        captions[0].translate(["a", "b"], "de", also={"fr": ["c"]})
