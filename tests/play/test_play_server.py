"""What the game's server gives away, and whose orders it takes."""

import json
import re
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
import yaml

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.agents.baselines.playout import level_for
from fogbench.env.environment import Environment
from fogbench.env.modes import FOG_MODES
from fogbench.packs.loader import load_pack
from fogbench.runner.outside import OutsidePlayer
from fogbench.web.play.mission import mission_of
from fogbench.web.play.server import MAX_BODY, PlayServer
from fogbench.web.play.session import Session
from fogbench.web.play.situation import situation_in
from shared import ROOT
from workspace import Workspace

PACK = Path(__file__).with_name("every-tool.yaml").read_text()


class Client:
    def __init__(self, server):
        self.server = server

    def ask(self, path, body=None, **headers):
        own = {
            "Origin": self.server.url.rstrip("/"),
            "Content-Type": "application/json",
            "X-Secret": self.server.secret,
        }
        sent = {name: value for name, value in (own | headers).items() if value is not None}
        with closing(HTTPConnection("127.0.0.1", self.server.server_port, timeout=60)) as link:
            link.request("GET" if body is None else "POST", f"/api/{path}", body, sent)
            response = link.getresponse()
            return response.status, response.read()

    def game(self):
        return json.loads(self.ask("state")[1])["game"]

    def body(self, **fields):
        game = self.game()
        at = {"game": game["id"], "turn": game["turn"], "orders": len(game["orders"])}
        return json.dumps({"at": at, **fields})

    def do(self, action, **fields):
        status, answer = self.ask(action, self.body(**fields))
        assert status == 200, answer
        return answer.replace(self.server.secret.encode(), b"")


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts the server of a run of one game."""
    space = Workspace(tmp_path)
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def start(label, pack, fog_mode="vision"):
            space.write(f"{label}.yaml", pack)
            space.write_run(
                label, models="builtin/stall", packs=f"{label}.yaml", fog_modes=fog_mode
            )
            player = stack.enter_context(closing(OutsidePlayer(label, "ada", "human")))
            server = stack.enter_context(PlayServer(Session(player), 0))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return Client(server)

        yield start


def hiding(x, y):
    """The pack with an enemy, water, ore and the goal near a cell that is under fog."""
    pack = yaml.safe_load(PACK)
    base, level = pack["base"], pack["levels"]["easy"]
    base["actors"].append({"type": "3tnk", "owner": "enemy", "position": [x, y], "stance": 0})
    base["ore_patches"].append({"x": x - 2, "y": y, "radius": 1, "amount": 500})
    base["water_cells"] = [[x + 1, y]]
    level["objective_coords"] = "relative"
    level["win_condition"]["units_of_type_in_region_gte"] |= {
        "x": x,
        "y": y,
        "label": "the far corner",
    }
    return yaml.safe_dump(pack)


def everything_sent(client):
    """All answers over two turns, to clicks and drags on hidden things too."""
    sent = []
    for _ in range(2):
        sent += [json.dumps(client.game()).encode(), client.ask("board")[1]]
        sent.append(client.do("drag", left=0, top=0, right=40, bottom=28))
        for x, y in [(35, 24), (33, 24), (34, 22), (32, 22), (22, 13)]:
            sent.append(client.do("click", x=x + 0.5, y=y + 0.5, reach=3))
        own, enemy = json.loads(sent[-6])["own"][0], json.loads(sent[-1])["enemies"]
        for target in [*enemy[:1], "1013"]:
            shot = {"unit_ids": [own], "target_id": target}
            sent.append(client.do("order", name="guard", arguments=shot))
        sent.append(client.do("end"))
    return sent


@pytest.mark.parametrize("fog_mode", ["structured", "vision", "image"])
def test_games_that_differ_only_under_fog_are_sent_alike(serve, fog_mode):
    one, other = serve("a", hiding(35, 24), fog_mode), serve("b", hiding(34, 22), fog_mode)
    assert everything_sent(one) == everything_sent(other)


def test_the_same_games_differ_without_fog(serve):
    one, other = (serve(f"a{x}", hiding(x, 24), "vision-clear") for x in (34, 35))
    assert one.game()["situation"] != other.game()["situation"]
    assert one.ask("board") != other.ask("board")


def test_label_modes_get_no_id_cell_or_enemy_and_health_is_rounded(serve):
    hurt = PACK.replace("[20, 10], stance: 0", "[20, 10], stance: 0, health: 37")
    located, labelled = serve("a", hurt).game(), serve("b", hurt, "image").game()
    tank = {"type": "2tnk", "own": True, "building": False, "health": 37, "doing": "idle"}
    assert tank | {"name": "1004", "cell": [20, 10]} in located["situation"]["actors"]
    assert tank | {"name": "tank-1"} in labelled["situation"]["actors"]
    assert located["situation"]["figures"]["cash"] == "5000"
    assert not re.search(r"\b10\d\d\b|cell|enemy|\d\.\d", json.dumps(labelled["situation"]))


def test_only_the_page_gives_orders_and_none_is_played_twice(serve):
    client = serve("a", PACK)
    before, end = client.game(), client.body()
    refused = [
        (403, end, {"Origin": "https://example.org"}),
        (403, end, {"Origin": "http://127.0.0.1:1"}),
        (403, end, {"Origin": "null"}),
        (403, end, {"Origin": None}),
        (403, end, {"Host": "example.org", "Origin": "http://example.org"}),
        (403, end, {"X-Secret": None}),
        (403, end, {"X-Secret": "guessé"}),
        (415, end, {"Content-Type": "text/plain"}),
        (413, "", {"Content-Length": str(MAX_BODY + 1)}),
        (413, "", {"Content-Length": "-1"}),
        (400, "{", {}),
        (400, b'{"at": {"game": "\xff"}}', {}),
        (400, client.body(turns=0), {}),
        (409, end.replace("seed1", "seed2"), {}),
        (404, None, {}),
    ]
    for status, body, headers in refused:
        assert client.ask("end", body, **headers)[0] == status, (body, headers)
    assert client.ask("state", Host="example.org")[0] == 403
    assert client.ask("start", '{"pack": "combat-standoff"}')[0] == 400
    assert client.game() == before

    order = client.body(name="build", arguments={"item": "e1"})
    assert [client.ask("order", order)[0] for _ in range(2)] == [200, 409]
    assert client.ask("end", end)[0] == 409  # from a tab that has not seen the order
    end = client.body()
    assert [client.ask("end", end)[0] for _ in range(2)] == [200, 409]
    assert client.game()["turn"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("fog_mode", ["structured", "image"])
def test_every_packs_briefings_and_prompt_are_read_back_whole(fog_mode):
    for path in sorted(ROOT.glob("config/packs/*.yaml")):
        level = level_for(load_pack(path, []).levels["hard"], 1)
        env, player = Environment(level, 1, FOG_MODES[fog_mode]), builtin_player("random", level, 1)
        mission = mission_of(env)
        assert mission.text.startswith(level.description.strip()) and "# Map" not in mission.text
        assert bool(mission.buildable) == ("What you can build" in env.system_prompt)
        while not env.outcome and env.turns < 8:
            env.play(player(env.view))
            view, read = env.view, situation_in(env.briefing())
            listed = view.units + view.buildings
            listed += [] if env.mode.uses_labels else view.enemies + view.enemy_buildings
            assert {(each.name, each.type, each.cell) for each in read.actors} == {
                (view.names[each.id], each.type, None if env.mode.uses_labels else (each.x, each.y))
                for each in listed
            }
            assert [item for item, _ in read.production] == [job.item for job in view.production]
            assert read.figures["turn"] == f"{view.turn}/{level.max_turns}"
            assert read.notices[-1:] == list(dict.fromkeys(view.notices))[-1:]
