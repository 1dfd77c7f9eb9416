import json
import re

import pytest
import yaml
from pydantic import ByteSize, TypeAdapter

from server import completion


def estimate(space, *flags):
    return space.fogbench("collect", "--profile", "t", "--cost-estimate", *flags)


def disk_bytes(preview):
    return TypeAdapter(ByteSize).validate_python(re.search(r"Disk: about (.*?),", preview)[1])


def restate(space, **figures):
    for path in space.results.glob(".logs/*.stats.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | figures))


@pytest.mark.slow
def test_disk_comes_from_the_map_then_from_records_and_a_run_too_large_buys_nothing(space):
    space.server.respond = lambda request: completion("observe")
    space.write_run()
    before = estimate(space)
    assert "from the size of the maps" in before
    assert "Time:" not in before
    space.build()
    written = sum(path.stat().st_size for path in space.results.glob("m/**/*.*"))
    assert written / 2 < disk_bytes(before) < written * 2

    space.write_run(seeds="1-11")
    after = estimate(space)
    assert "from measured records" in after
    assert disk_bytes(after) == pytest.approx(10 * written, rel=0.05)

    restate(space, image_bytes=10**17)
    calls = space.calls
    output = space.build(fails=True)
    assert "That does not fit" in output
    assert re.search(r"t needs about .* and the disk of results/t has .* free", output)
    assert space.calls == calls


@pytest.mark.slow
def test_time_follows_the_cells_in_flight_up_to_a_providers_cap(space):
    providers = {"shy": {"base_url": space.server.url, "max_in_flight": 10}}
    models = {"a": {"provider": "shy"}, "b": {"provider": "shy"}}
    space.write("config/models.yaml", yaml.safe_dump({"providers": providers, "models": models}))
    space.write_run(models="a")
    space.build()
    restate(space, seconds=60)

    space.write_run(models="a", seeds="1-41")
    assert "Time: about 0:10:00, with 4 in flight." in estimate(space, "--parallel-cells", 4)
    assert "0:04:00, as shy is capped at 10 at once." in estimate(space, "--parallel-cells", 40)
    assert "0:08:00, with 5 in flight; not counting b" in estimate(
        space, "--parallel-cells", 5, "--models", "a,b"
    )
    lifted = space.build("-n", "--resources", "in_flight_shy=20", cores=40)
    assert "0:02:00, as shy is capped at 20 at once." in lifted


@pytest.mark.slow
def test_a_large_dry_run_leaves_the_preview_in_sight(space):
    space.write_run(seeds="1-100")
    assert "Cost preview of t: 100 cells" in "\n".join(space.build("-n").splitlines()[-24:])
    assert space.build("-n", "--verbose").count("rule batch:") == 1
    listing = space.fogbench("collect", "--profile", "t", "--dry-run")
    assert listing.rindex(".jsonl") < listing.index("Cost preview")
    assert listing.count(".jsonl") == 100
