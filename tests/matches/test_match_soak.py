"""Kills at any instant, faulty servers and strict ones change nothing in a tournament."""

import random
import re
import time
import zlib
from contextlib import ExitStack

import pytest
import yaml
from protocols.test_games import KEY, PROTOCOLS, Seller
from resume.scene import family, until
from resume.test_soak import Provider, strike

from fogbench.audit.digests import content_digests
from server import ModelServer, completion
from workspace import Workspace, finish

pytestmark = pytest.mark.slow

KILLS, MATCHES_IN_FLIGHT = 25, 3


def skirmish(request):
    """A function of the request alone. Of both armies' ids, the game takes the seat's own."""
    dice = random.Random(zlib.crc32(request.content))
    order = {"unit_ids": [*range(1001, 1050)], "target_x": dice.randint(12, 32), "target_y": 14}
    waiting = [("observe", {"turns": 2})] * (dice.random() < 0.3)
    return completion(("move_units", order), *waiting, text=str(dice.random()))


def answers_on_disk(space):
    """Each counts once, whether it is in its turn's line, in the turn's journal, or in both."""
    return len(
        {
            (path.parent.name, path.name.partition(".")[0], key[1])
            for path in space.results.glob("[ab]/*.jsonl*")
            for line in path.read_bytes().splitlines(keepends=True)
            if line.endswith(b"}\n") and (key := re.search(rb'"(?:call_)?key":"(\d+) ', line))
        }
    )


def test_kills_and_faults_end_in_the_same_tournament(tmp_path, server):
    def prepare(name):
        space = Workspace(tmp_path / name, server)
        players = {"models": "a,b", "opponents": "all,builtin/commander-1"}
        space.write_run(**players, packs="arena-skirmish", seeds="1-5", attempts=20, max_usd=100)
        return space

    server.respond = calm = Provider(0, skirmish)
    (undisturbed := prepare("calm")).build()

    server.respond = rough = Provider(0.2, skirmish)
    space, dice, lost = prepare("rough"), random.Random(5), 0
    for _ in range(KILLS):
        server.requests.clear()
        calls = dice.randint(1, 18)
        process = space.start_build(cores=MATCHES_IN_FLIGHT)
        until(lambda: space.calls >= calls or process.poll() is not None)  # noqa: B023
        time.sleep(dice.uniform(0, 0.02))
        assert process.poll() is None, finish(process)
        strike(process, dice)
        process.communicate(timeout=60)
        until(lambda: not (family(process) or server.connections), seconds=10)  # noqa: B023
        before, lost = lost, rough.answered.total() - answers_on_disk(space)
        assert 0 <= lost - before <= 2 * MATCHES_IN_FLIGHT
    space.build()

    assert content_digests(space.results) == content_digests(undisturbed.results)
    assert rough.answered.keys() == calm.answered.keys()
    space.fogbench("audit", "results/t")
    assert rough.answered.total() - calm.answered.total() == lost
    print(f"{calm.answered.total()} calls, {rough.faults} faults, {lost} in flight and sent again")


def test_every_protocol_takes_a_seat_against_every_other(tmp_path):
    sellers, space = {protocol: Seller(protocol) for protocol in PROTOCOLS}, Workspace(tmp_path)
    shared = {"model": "gpt-6-luna", "api_key_env": "EXAMPLE_API_KEY", "price": [1, 2]}
    space.env["EXAMPLE_API_KEY"] = KEY
    with ExitStack() as running:
        models = {}
        for name, seller in sellers.items():
            seller.allowance, url = 1000, running.enter_context(ModelServer(seller)).url
            models[name] = shared | {"protocol": name, "base_url": url}
        space.write("config/models.yaml", yaml.safe_dump({"models": models}))
        space.write_run(models=PROTOCOLS, opponents="all", packs="arena-skirmish", max_usd=100)
        space.build()
    for name, seller in sellers.items():
        assert (seller.strict.refusals, seller.sold.total()) == ([], 6 * 16), name
    assert [row["rating"] for row in space.json()["ratings"]] == [1000] * len(PROTOCOLS)
    space.fogbench("audit", "results/t")
