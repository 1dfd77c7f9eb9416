import math
import re
from collections import Counter
from operator import attrgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.records.cell import Cell
from fogbench.workflow.batches import ROUNDS, cut
from shared import ROOT


@given(
    providers=st.lists(st.sampled_from("abc"), min_size=1, max_size=4),
    cells=st.integers(0, 500),
    caps=st.dictionaries(st.sampled_from("abc"), st.integers(1, 20)),
    at_once=st.integers(1, 12),
)
def test_batches_keep_the_order_the_caps_and_the_time_limit(providers, cells, caps, at_once):
    planned = [Cell(providers[n % len(providers)], "p", "easy", n, "vision") for n in range(cells)]
    batches = list(cut(planned, attrgetter("model"), caps, at_once))

    assert [cell for works, _ in batches for cell in works] == planned
    for works, slots in batches:
        assert sum(slots.values()) < at_once + len(slots)
        for provider, count in Counter(cell.model for cell in works).items():
            assert 1 <= slots[provider] <= caps.get(provider, at_once)
            assert math.ceil(count / slots[provider]) <= ROUNDS


def test_no_batch_parts_the_seats_of_a_match():
    matches = [Cell("a", "p", "easy", seed, "vision", 1, "b", 1).seats for seed in range(20)]
    planned = [Cell("a", "q", "easy", 1, "vision"), *(seat for both in matches for seat in both)]
    batches = [works for works, _ in cut(planned, attrgetter("model"), {}, 1)]
    assert len(batches) > 1
    assert all(seat in works for works in batches for cell in works for seat in cell.seats)


def test_a_dry_run_counts_the_submissions(space):
    space.write_run(models="a,b", seeds="1-200")
    output = space.build("--profile", ROOT / "profiles/slurm", "--dry-run")

    assert re.search(r"^batch +3$", output, re.MULTILINE)
    assert not re.search(r"^play ", output, re.MULTILINE)


def test_a_local_build_may_be_given_jobs_as_well_as_cores(space):
    space.write_run()
    space.build("--jobs", "2")

    assert len(space.records()) == 1


@pytest.mark.slow
def test_a_large_run_is_one_job_that_keeps_the_plans_order(space):
    space.write(
        "packs/walk.yaml", re.sub(r"max_turns: \d+", "max_turns: 1", space.pack.read_text())
    )
    space.write_run(models="a,b,c", seeds="1-22", fog_modes="structured")

    assert re.search(r"^batch +1$", space.build(cores=1), re.MULTILINE)
    assert [request.body["model"] for request in space.server.requests] == ["a", "b", "c"] * 22
    assert "Nothing to be done" in space.build()
