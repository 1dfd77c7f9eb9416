"""Fifty kills and a faulty server change nothing in what a run finally holds."""

import os
import random
import signal
import threading
import time
import zlib
from collections import Counter

import pytest
from resume.scene import family, until

from decider_servers import item, system_one
from fogbench.audit.digests import content_digests
from fogbench.jevspatial.item_files import write_items
from server import completion, error
from workspace import Workspace, finish

KILLS, CELLS_IN_FLIGHT, DECIDER_IN_FLIGHT = 50, 4, 2
MOST_IN_FLIGHT = CELLS_IN_FLIGHT + 2 * (DECIDER_IN_FLIGHT - 1)
FAULTS = [
    error(500, "Internal error."),
    error(503, "Overloaded."),
    error(429, "Too many requests.", {"retry-after": "0"}),
    {"drop": True},
    {"body": "<html>Bad gateway</html>"},
    completion("observe") | {"truncate": 40},
]


def good_reply(request):
    """A function of the request alone, so that any slip in resuming changes the rest."""
    if "questions" in request.body:
        return system_one(request)
    turn = request.body["messages"][-1]["content"]
    dice = random.Random(zlib.crc32(repr((request.body["model"], turn)).encode()))
    order = {"unit_ids": [1001], "target_x": dice.randint(2, 16), "target_y": dice.randint(2, 17)}
    return completion(("move_units", order), text=f"Heard {zlib.crc32(request.content)}.")


class Provider:
    def __init__(self, faulty, reply=good_reply):
        self.faulty, self.faults, self._reply = faulty, 0, reply
        self.answered = Counter()  # by request
        self._dice, self._lock = random.Random(1), threading.Lock()

    def __call__(self, request):
        with self._lock:
            if self._dice.random() < self.faulty:
                self.faults += 1
                return self._dice.choice(FAULTS)
            self.answered[zlib.crc32(request.content), len(request.content)] += 1
        return self._reply(request)


def prepare(root, server):
    space = Workspace(root, server)
    write_items(root / "items.json.gz", [item(f"item-{number}") for number in range(200)])
    cells = {"models": "a,b", "levels": "hard", "seeds": "1-8", "fog_modes": "vision,structured"}
    decider = {"deciders": "d", "decider_kind": "http", "jevspatial_items": "items.json.gz"}
    space.write_run(**cells, **decider, decider_in_flight=DECIDER_IN_FLIGHT, attempts=20)
    return space


def recorded_calls(space):
    files = [*space.results.glob("*/*.jsonl*"), *space.results.glob("jevspatial/*/*.calls*")]
    lines = (line for path in files for line in path.read_bytes().splitlines())
    return sum(line.endswith(b"}}") and b'"timing":' in line for line in lines)


def strike(process, dice):
    how = dice.choice(["group", "group", "alone", "alone", "ctrl-c", "term"])
    send = os.killpg if how in ("group", "ctrl-c") else os.kill
    send(process.pid, {"ctrl-c": signal.SIGINT, "term": signal.SIGTERM}.get(how, signal.SIGKILL))


@pytest.mark.slow
def test_fifty_kills_and_faulty_replies_end_in_the_same_content(tmp_path, server):
    server.respond = calm = Provider(faulty=0)
    undisturbed = prepare(tmp_path / "calm", server)
    undisturbed.build(cores=CELLS_IN_FLIGHT)

    server.respond = rough = Provider(faulty=0.2)
    space, dice, lost = prepare(tmp_path / "rough", server), random.Random(5), 0
    for _ in range(KILLS):
        server.requests.clear()
        calls = dice.choice([0, *range(1, 30, 4)])
        process = space.start_build(cores=CELLS_IN_FLIGHT)
        if calls:
            until(lambda: space.calls >= calls or process.poll() is not None)  # noqa: B023
        time.sleep(dice.uniform(0, 0.02 if calls else 2))  # or while it plans, or replays
        assert process.poll() is None, finish(process)
        strike(process, dice)
        process.communicate(timeout=60)
        until(lambda: not family(process), seconds=10)  # noqa: B023
        until(lambda: not server.connections)
        before, lost = lost, rough.answered.total() - recorded_calls(space)
        assert 0 <= lost - before <= MOST_IN_FLIGHT
    space.build(cores=CELLS_IN_FLIGHT)

    assert content_digests(space.results) == content_digests(undisturbed.results)
    assert rough.answered.keys() == calm.answered.keys()
    assert rough.answered.total() - calm.answered.total() == lost
    print(f"{calm.answered.total()} calls, {rough.faults} faults, {lost} sent again")
