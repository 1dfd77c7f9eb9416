"""`fogbench play`, through the real command and in real Chromium, by the mouse."""

import json
import re
import shutil
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from browser import chromium, page  # noqa: F401
from fogbench.cli.command_line import main
from fogbench.engine.commands import COMMANDS
from workspace import BIN, Workspace, finish, lines_of

# ruff: noqa: F811 - the fixtures above are arguments below

ON_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x + 0.5, y + 0.5).matrixTransform(board.getScreenCTM());
  return [point.x, point.y];
}"""
SETTLED = """import("./connection.js").then(({ inTurn }) =>
  new Promise((done) => inTurn(() => inTurn(() => inTurn(done)))))"""


class Person:
    """Runs the command, and plays at its page."""

    def __init__(self, page, space):
        self.page, self.space, self.process = page, space, None

    def serve(self, *arguments, port=0):
        command = BIN / "fogbench", "play", *arguments, "--no-browser", "--port", port
        self.process = self.space.start(*command)
        line = self.process.stdout.readline()
        assert "http://127.0.0.1:" in line, line + self.process.stdout.read()
        return re.search(r"http://\S+", line)[0]

    def sit_down(self, *arguments):
        self.page.goto(self.serve(*arguments))
        self.settle()

    def leave(self):
        self.process.send_signal(signal.SIGINT)
        finish(self.process)

    def settle(self):
        self.page.evaluate(SETTLED)

    def point(self, cell):
        return self.page.evaluate(ON_SCREEN, cell)

    def click(self, *targets):
        """Each is a cell of the board, or a button's value or selector."""
        for target in targets:
            if isinstance(target, tuple):
                self.page.mouse.click(*self.point(target))
            else:
                self.page.click(target if target[0] in "#." else f'button[value="{target}"]')
            self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.point(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(end))
        self.page.mouse.up()
        self.settle()

    def wait_until(self, selector):
        for _ in range(20):
            if self.page.is_visible(selector):
                return
            self.click("#wait")
        pytest.fail(f"never saw {selector}")

    def game(self):
        return self.page.evaluate("fetch('api/state').then((answer) => answer.json())")["game"]

    def orders(self):
        return [(order["name"], order["arguments"]) for order in self.game()["orders"]]

    def cells(self, type_):
        actors = self.game()["situation"]["actors"]
        return [tuple(each["cell"]) for each in actors if each["type"] == type_ and each["own"]]


@pytest.fixture
def person(page, tmp_path):
    space = Workspace(tmp_path)
    shutil.copy(Path(__file__).with_name("every-tool.yaml"), space.root / "packs")
    person = Person(page, space)
    yield person
    if person.process and person.process.poll() is None:
        person.process.kill()
        person.process.communicate()


def audit(folder):
    result = CliRunner().invoke(main, ["audit", str(folder)])
    assert result.exit_code == 0, result.output


def test_a_pack_is_won_by_clicks_and_is_then_in_the_run(person, page):
    person.sit_down("--name", "ada")
    person.click("#first-pick button")
    mission = page.inner_text("#mission")
    posts = sorted((int(x), int(y)) for x, y in re.findall(r"at \((\d+), (\d+)\)", mission))

    person.drag((52, 1), (55, 4))  # the jeeps, which change their minds
    person.click(posts[1], posts[0], person.cells("2tnk")[0])
    page.keyboard.down("Shift")
    person.click(person.cells("2tnk")[1])
    page.keyboard.up("Shift")
    person.click(posts[1], ".group:text-is('e1')", posts[2], "stop", "#orders [value='3']")
    assert [(len(each["unit_ids"]), each["target_x"]) for _, each in person.orders()] == [
        (2, x) for x, _ in posts
    ]
    page.reload()
    expect(page.locator("#orders .row")).to_have_count(3)
    expect(page.locator("#plans .route")).to_have_count(6)
    page.dblclick("#end-turn", delay=150)
    person.settle()
    assert person.game()["turn"] == 2

    person.wait_until("#outcome")
    expect(page.locator("#outcome")).to_contain_text(re.compile("You won.*post A"))
    person.leave()
    run = person.space.root / "results/play"
    [record] = run.glob("human_ada/coordination-three-posts*.jsonl")
    assert lines_of(record)[-1]["terminal"]["outcome"] == "win"
    assert "human/ada" in (run / "tables/cells.csv").read_text()
    audit(run)


@pytest.mark.slow
def test_a_match_with_building_outlives_a_kill(person, page):
    person.sit_down()
    page.select_option("#opponent", "builtin/commander-2")
    person.click("arena-conquest:medium")
    expect(page.locator("#cell")).to_contain_text("against builtin/commander-2")
    person.click(*person.cells("mcv"), "deploy", "#end-turn", "powr")
    person.wait_until("[value='place powr']")
    person.click("place powr")
    page.mouse.move(*person.point((15, 6)))
    footprint = page.locator("#pointer .site")
    assert [footprint.get_attribute(key) for key in ("x", "y", "width", "height")] == [
        *("15", "6", "2", "3")
    ]
    person.click((15, 6))

    before, port = person.game(), re.search(r":(\d+)", page.url)[1]
    person.process.kill()
    person.process.communicate()
    expect(page.locator("#trouble")).to_contain_text("No answer")
    person.serve(port=port)
    expect(page.locator("#trouble")).to_be_hidden()
    assert person.game() == before
    page.keyboard.press("Enter")
    person.settle()
    assert person.cells("powr") == [(15, 6)]

    page.fill("#turns", "99")
    for _ in range(48):
        if not page.is_visible("#outcome"):
            person.click("#wait")
    expect(page.locator("#outcome")).to_contain_text("You lost")
    person.leave()
    assert len(list(person.space.root.glob("results/play/*/arena-conquest*.jsonl"))) == 2
    audit(person.space.root / "results/play")


@pytest.mark.slow
def test_a_run_is_dealt_in_image_mode_on_the_models_own_minimap(person, page):
    settings = {"packs": "packs/every-tool.yaml", "fog_modes": "image", "seeds": "1,2"}
    person.space.write_run(models="builtin/stall", **settings)
    person.space.build()
    person.sit_down("t", "--name", "ada")
    expect(page.locator("#dealt")).to_have_text("0 of 2 played")
    expect(page.locator("#pieces *, #places *")).to_have_count(0)
    colour = """([x, y]) => {
      const box = picture.getBoundingClientRect(), scale = picture.width / box.width;
      const at = [(x - box.x) * scale - 4, (y - box.y) * scale + 4, 1, 1];
      return [...picture.getContext("2d").getImageData(...at).data];
    }"""
    assert page.evaluate(colour, person.point((20, 10))) == [0x10, 0x60, 0xFF, 255]
    person.click((20, 10), (22, 13))
    person.drag((3, 11), (8, 13))
    person.click((14, 20))
    assert person.orders() == [
        ("attack_unit", {"unit_ids": ["tank-1"], "target_id": "enemy-e1-1"}),
        ("move_units", {"unit_ids": ["apc-1", "mcv-1"], "target_x": 14, "target_y": 20}),
    ]
    expect(page.locator("#plans .route")).to_have_count(3)
    person.click("#end-turn", "tank-1", (35, 24))
    person.wait_until("#outcome")
    expect(page.locator("#outcome")).to_contain_text("You won")
    person.click("#outcome button")
    expect(page.locator("#dealt")).to_have_text("1 of 2 played")
    person.click("surrender", "#end-turn", "#outcome button")
    expect(page.locator("#thanks")).to_contain_text("human/ada, who played 2")
    person.leave()
    assert (person.space.results / "tables/cells.csv").read_text().count("human/ada") == 2
    audit(person.space.results)


@pytest.mark.slow
def test_every_tool_is_given_by_clicks_and_markup_stays_text(person, page):
    person.space.write_run(models="builtin/stall", packs="packs/every-tool.yaml")
    person.sit_down("t", "--name", "<b id=injected>")
    person.click("#show-prompt")
    expect(page.locator("#reading")).to_contain_text("<b id=injected>Take the corner.</b>")
    expect(page.locator("#injected")).to_have_count(0)
    person.click("#close-reading", "powr", "powr")
    person.wait_until("[value='place powr']")

    tank, apc, tent, plant, rifle = (20, 10), (4, 12), (8, 3), (22, 8), (22, 13)
    person.click(tank, (18, 18), rifle, "attack_move", (18, 19), "guard", apc, "stop", "patrol")
    person.click("set_stance", ".choice:text('Hunt')", apc, "unload", (7, 12), "deploy")
    person.click((10, 12), (8, 20), (4, 16), plant, "enter_transport", apc, (7, 16), plant)
    person.click((10, 16), plant, tent, (9, 9), "repair", "power_down", "set_primary", "sell")
    person.click("place powr", (16, 3), "cancel powr", "Infantry", "e1", "surrender")
    person.click("fire_superweapon", ".choice:text('pdox')", (30, 20), tank)
    orders = dict(person.orders())
    assert orders.keys() == COMMANDS.keys() - {"observe"}  # which is what `#wait` gives
    assert {order["result"] for order in person.game()["orders"]} == {"ok"}
    [tank_id] = orders["stop"]["unit_ids"]
    assert orders["set_stance"] == {"unit_ids": [tank_id], "stance": 3}
    teleport = {"kind": "pdox", "target_x": 30, "target_y": 20, "target_id": tank_id}
    assert orders["fire_superweapon"] == teleport

    def with_a_new_tool(route):
        state = route.fetch().json()
        arguments = {"loud": {"type": "boolean"}, "tune": {"enum": ["a", "b"]}}
        schema = {"properties": arguments | {"times": {"type": "integer"}}, "required": ["loud"]}
        state["game"]["mission"]["tools"].append({"name": "honk", "parameters": schema})
        route.fulfill(body=json.dumps(state))

    page.route("**/api/state", with_a_new_tool)
    person.click("honk", ".choice:text('true')", ".choice:text('Skip')", ".choice:text('OK')")
    page.unroute_all(behavior="wait")
    assert person.orders()[-1] == ("honk", {"loud": True, "times": 0})
    expect(page.locator("#orders .refused")).to_contain_text("there is no such tool")
    person.click(f"#orders [value='{len(orders) - 2}']", "#end-turn")  # without the surrender
    expect(page.locator("#news")).to_contain_text("you own no pdox")


@pytest.mark.slow
def test_packs_by_name_mistakes_and_forbidden_clicks(person, page):
    person.space.write_run(models="builtin/stall")
    assert "--name" in person.space.fogbench("play", "t", "--no-browser", fails=True)
    slip = person.space.fogbench("play", "combat-standof", "--no-browser", fails=True)
    assert "did you mean 'combat-standoff'" in slip
    person.sit_down("Combat-Standoff")
    expect(page.locator("#pack")).to_have_text("Standoff")
    person.click("#to-packs", "ladder-tour:rung2")
    expect(page.locator("#pack")).to_have_text("Tour")

    person.click("#to-packs", "procedure-radio-silence:easy", ".all", (30, 20))
    expect(page.locator("#hint")).to_contain_text("A click cannot send these")
    assert person.orders() == []  # as move_units is forbidden here


@pytest.mark.slow
def test_an_old_tab_plays_no_turn(person, page, chromium):
    person.space.write_run(models="builtin/stall")
    person.sit_down("t", "--name", "ada")
    with chromium.new_page() as old:
        old.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
        old.goto(page.url)
        expect(old.locator("#figures")).to_contain_text("1/6")
        person.click("#end-turn")
        old.click("#end-turn")
        expect(old.locator("#trouble")).to_contain_text("had moved on")
        expect(old.locator("#figures")).to_contain_text("2/6")
    assert person.game()["turn"] == 2
