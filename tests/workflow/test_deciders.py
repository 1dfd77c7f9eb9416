import json

import pytest
from msgspec.structs import replace

from fogbench.jevspatial.generator import build_items
from fogbench.jevspatial.item_files import write_items
from server import error

ITEMS = build_items(0)[::200]
SCORE = "results/t/jevspatial/d/score.json"


def system_one(request):
    """Leans a little towards yes, and towards no option."""

    def answer(question):
        if question["type"] == "noul":
            return {"type": "noul", "noul": 0.6}
        criteria = question["criteria"]
        names = criteria if question["type"] == "choice" else map(str, range(len(criteria)))
        return {"type": question["type"], "probabilities": dict.fromkeys(names, 1 / len(criteria))}

    answers = {name: answer(asked) for name, asked in request.body["questions"].items()}
    usage = {"input_tokens": 300, "output_tokens": 0}
    return {"body": {"model": "d-1", "answers": answers, "usage": usage}}


@pytest.fixture
def decider(space):
    space.server.respond = system_one
    write_items(space.root / "items.json.gz", ITEMS)
    space.write_run(models=[], deciders="d", decider_kind="http", jevspatial_items="items.json.gz")
    return space


def test_answers_are_bought_once_and_scored_again_for_free(decider):
    assert "d: JevSpatial answers" in decider.build("-n", target=SCORE)
    assert decider.calls == 0
    decider.build(target=SCORE)
    assert decider.calls == len(ITEMS)
    before = decider.json("jevspatial/d/score.json")

    item = ITEMS[0]
    flipped = {name: {"true": t["false"], "false": t["true"]} for name, t in item.targets.items()}
    write_items(decider.root / "items.json.gz", [replace(item, targets=flipped), *ITEMS[1:]])
    decider.build("--delete-all-output", target=SCORE)
    decider.build(target=SCORE)
    assert decider.json("jevspatial/d/score.json")["skills"] != before["skills"]
    assert decider.calls == len(ITEMS)


@pytest.mark.slow
def test_a_failed_decider_leaves_a_partial_summary_and_resumes(decider):
    quota = error(429, "No credit left.", code="insufficient_quota")
    decider.server.respond = lambda request: system_one(request) if decider.calls <= 40 else quota
    assert decider.build(fails=True).count("quota spent") == 1
    assert not (decider.results / "_summary.json").exists()
    assert decider.json("_summary.partial.json")["partial"]

    answered = {request.content for request in decider.server.requests[:30]}
    decider.server.requests.clear()
    decider.server.respond = system_one
    decider.build()
    assert not answered & {request.content for request in decider.server.requests}
    [row] = decider.json()["deciders"]
    assert row["score"]["skills"]["game_q"]["n"] > 0
    assert len(row["play"]["games"]) == len(list(decider.results.glob("jevspatial/d/*/*.gif"))) == 8
    assert decider.records() == []


@pytest.mark.slow
def test_another_seed_is_built_as_its_own_target_and_scores_as_the_command_does(space):
    space.write_run(models=[], deciders="builtin/random", jevspatial_seed=7)
    folder = "results/t/jevspatial/builtin_random"
    space.build(target=f"{folder}/score.json")
    space.env["HOME"] = str(space.root)
    space.fogbench("jevspatial", "build", "--out=~/mine", "--seed", "7")
    items = "mine/jevspatial_v1_items.json.gz"
    built = space.root / "results/jevspatial/seed7/jevspatial_v1_items.json.gz"
    assert (space.root / items).read_bytes() == built.read_bytes()
    scored = space.fogbench("jevspatial", "score", items, f"{folder}/answers.json")
    assert json.loads(scored) == space.json("jevspatial/builtin_random/score.json")


def test_the_oracle_outplays_random_from_the_command_line(space):
    played = json.loads(space.fogbench("jevspatial", "play", "--decider", "oracle"))
    results = [result for game in played["games"].values() for result in game.values()]
    assert len(results) == 16
    assert all(each["decider"]["mean"] > each["random"]["mean"] for each in results)


def test_one_play_does_not_use_up_the_cap_of_the_next(decider):
    play = ["jevspatial", "play", "--decider", "http", "--base-url", decider.server.url]
    for model in ("first", "second"):
        calls = decider.calls
        flags = ["--model", model, "--price", "1000,0", "--max-usd", "1"]
        assert "spend cap" in decider.fogbench(*play, *flags, fails=True)
        assert decider.calls > calls


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--decider oracle --model d", "takes no --model"),
        ("--decider http --model a,b --base-url {url}", "takes one name"),
        ("--decider mlx --model d", "d, which is of kind http"),
        ("--decider http --model d --base-url {url}/other", "d has its own server"),
    ],
)
def test_play_refuses_a_flag_that_it_would_ignore(decider, flags, message):
    url = decider.server.url
    decider.write("config/models.yaml", f"models: {{d: {{kind: http, base_url: '{url}'}}}}")
    flags = flags.format(url=url).split()
    assert message in decider.fogbench("jevspatial", "play", *flags, fails=True)
    assert decider.calls == 0
