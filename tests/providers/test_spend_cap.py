import base64
import io
import math

import pytest
from PIL import Image

from fogbench.models.ledger import guess, total_usd
from server import completion, sample
from workspace import WALK_TURNS

CALL_USD = (900 * 1 + 40 * 2) / 1e6
CELLS = 4


def test_the_cap_stops_a_run_and_raising_it_resumes(space):
    space.write_run(seeds=f"1-{CELLS}", max_usd=9.5 * CALL_USD)
    assert space.build(fails=True).count("the spend cap of") == 1
    assert 10 <= space.calls < 10 + CELLS
    assert not (space.results / "_summary.json").exists()
    first = space.json("_invocation.json")

    space.build("--config", "max_usd=1")
    assert space.calls == CELLS * WALK_TURNS
    assert total_usd(space.results / ".state") == pytest.approx(space.calls * CALL_USD)
    kept = space.json("_invocation.json")
    assert [each["max_usd"] for each in kept.pop("invocations")] == [9.5 * CALL_USD, 1]
    assert kept.items() < first.items()


@pytest.mark.slow
def test_calls_made_without_a_price_count_once_against_a_later_cap(space):
    space.write_run(price=None)
    space.build()
    space.write_run(seeds="1-2", max_usd=(WALK_TURNS + 1.5) * CALL_USD)
    assert "the spend cap of" in space.build(fails=True)
    assert space.calls == WALK_TURNS + 2

    space.build("--config", "max_usd=1", target="results/t/_audit.json")
    [spent] = space.json()["spending"]["ledger"]
    assert (spent["calls"], spent["lost_calls"], spent["incomplete"]) == (2 * WALK_TURNS, 0, False)
    assert spent["usd"] == pytest.approx(2 * WALK_TURNS * CALL_USD)


@pytest.mark.slow
def test_the_default_cap_is_the_top_of_the_range_and_a_restart_does_not_lift_it(space, server):
    dear = completion("observe", usage={"prompt_tokens": 50_000, "completion_tokens": 0})
    server.respond = lambda request: dear
    space.write_run(seeds="1-2", max_tokens=500)
    for _ in range(2):
        assert "the spend cap of" in space.build(fails=True, cores=1)
    kept = space.json("_invocation.json")
    [row] = kept["cost_estimate"]["per_model"]
    cap = min(row["high_usd"], 5 * row["est_usd"])
    assert space.calls == math.ceil(cap / 0.05)  # the price of a call
    assert [each["max_usd"] for each in kept["invocations"]] == pytest.approx([cap, cap])


@pytest.mark.slow
def test_without_a_price_a_cap_holds_by_reported_costs_or_stops_the_model(space, server):
    server.respond = lambda request: (
        sample("reported_cost") if request.body["model"] == "router" else completion("observe")
    )
    space.write_run(models="m,router", price=None, max_usd=1)
    for _ in range(2):
        printed = space.build(fails=True, cores=1)
        assert "the price of m is unknown, and its server reports no cost" in printed
        assert "the spend cap of $1 is reached" in printed
        assert [each.body["model"] for each in server.requests] == ["m", *["router"] * 4]

    space.write_run(models="m,router", price=None)
    space.build()
    assert [each["usd"] for each in space.json()["costs"]] == [None, 0.25 * WALK_TURNS]


@pytest.mark.parametrize("prefix", ["data:image/png;base64,", ""])
def test_an_image_is_guessed_by_its_size_on_any_protocol(prefix):
    def tokens(*size):
        Image.new("P", size).save(png := io.BytesIO(), "PNG")
        return guess(f'"{prefix}{base64.b64encode(png.getvalue()).decode()}"'.encode()).tokens_in

    assert (tokens(500, 300), tokens(2000, 1000)) == (200, 1600)


@pytest.mark.slow
def test_a_server_that_reports_no_usage_finishes_under_the_default_cap(space, server):
    server.respond = lambda request: completion("observe", usage=None)
    space.write_run(levels="hard", max_tokens=8192)
    space.build()
    assert space.calls == 20
    assert 0 < total_usd(space.results / ".state") < space.json("_invocation.json")["max_usd"]


@pytest.mark.slow
def test_an_old_cap_does_not_stop_work_that_it_was_not_set_for(space):
    space.write_run()
    space.build("--config", f"max_usd={CALL_USD}", fails=True)
    space.build()
    space.write_run(price=[2, 2])  # nothing is left to buy, so this cap is what has been spent
    space.build()
    space.records()[0].unlink()
    space.build()
    assert space.calls == 2 * WALK_TURNS


@pytest.mark.slow
def test_collect_raises_a_cap_alone_and_never_writes_down_consent_to_rebuild(space, server):
    run = ["collect", "--run-label", "t"]
    flags = f"--models m --packs packs --levels easy --seeds 1 --price 1,2 --base-url {server.url}"
    space.fogbench(*run, *flags.split(), "--max-usd", CALL_USD, fails=True)
    space.fogbench(*run, "--max-usd", 1)
    space.fogbench(*run, *flags.split(), "--temperature", 0, "--rebuild-stale")
    assert "stale" in space.build("--config", "temperature=1", fails=True)
    assert space.calls == 2 * WALK_TURNS
