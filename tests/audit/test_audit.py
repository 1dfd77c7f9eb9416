import base64
import gzip
import io
import json
import re
import shutil

import pytest
from PIL import Image

from decider_servers import item, system_one
from fogbench import __version__, load_cells
from fogbench.audit import run_audit
from fogbench.audit.command import audit_command, audit_with_status
from fogbench.audit.derived import compare_files
from fogbench.audit.digests import content_digests
from fogbench.audit.inputs import check_items
from fogbench.jevspatial.item_files import write_items
from fogbench.models.messages import Reply
from fogbench.records.run import read_run
from fogbench.runner.results import report_command
from server import ModelServer, completion, error, in_turn
from shared import SHARED, needs_shared
from workspace import WALK_TURNS, Workspace

STEM = "walk__easy__seed1__vision"
CELL, FREE = f"m/{STEM}.jsonl", f"builtin_stall/{STEM}.jsonl"
PNG, STATS = f"m/{STEM}/turn_002.png", f".logs/m__{STEM}.stats.json"
RUN, PACK, LEDGER = "_inputs/run.json", "_inputs/packs/walk/walk.yaml", ".state/spend.ledger"
TARGET = "results/t/_audit.json"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Built through the target. The server is gone before anything else is audited."""
    with ModelServer(lambda request: completion("observe", text="Waiting.")) as server:
        space = Workspace(tmp_path_factory.mktemp("built"), server)
        space.write_run(models=["m", "builtin/stall"])
        assert "The audit passed" in space.build(target=TARGET)
    return space


@pytest.fixture
def run(built, tmp_path):
    return shutil.copytree(built.results, tmp_path / "copy")


def failures(folder):
    result = run_audit.audit(folder, read_run(folder))
    found = [(each.file, each.turn, each.key) for each in result.findings if each.fails]
    assert result.passed == (not found)
    return found


def edit(path, old, new, line=None):
    parts = path.read_text().splitlines(keepends=True) if line else [path.read_text()]
    at = (line or 1) - 1
    assert old in parts[at]
    parts[at] = parts[at].replace(old, new, 1)
    path.write_text("".join(parts))


def redrawn(png, spoil=False):
    image, out = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    if spoil:
        image.putpixel((0, 0), (1, 2, 3))
    image.save(out, "PNG", compress_level=0)
    return out.getvalue()


def redraw_requests(record, spoil):
    def swap(found):
        return base64.b64encode(redrawn(base64.b64decode(found[0]), spoil))

    record.write_bytes(re.sub(rb'(?<=png;base64,)[^"]+', swap, record.read_bytes()))


def test_the_target_records_hashes_digests_and_versions(built):
    audit = built.json("_audit.json")
    assert (audit["passed"], audit["findings"]) == (True, [])
    assert audit["versions"]["fogbench"] == __version__
    assert audit["sha256"][CELL] == built.json()["results"][0]["sha256"]
    assert audit["content_digests"] == content_digests(built.results)


@pytest.mark.parametrize(
    ("file", "turn", "old", "new", "key"),
    [
        (CELL, 2, '"cash":', '"cash":1', "obs.cash"),
        (CELL, 3, '"briefing":"', '"briefing":"x', "briefing"),
        (CELL, 1, "/v1/chat", "/v2/chat", "model_request.url"),
        (CELL, 2, '"model":"m"', '"model":"n"', "model_request.body.model"),
        (CELL, 4, '"text":"Waiting."', '"text":"Winning."', "model_response.text"),
        (CELL, WALK_TURNS, '"id":"test"', '"id":"tent"', None),
        (CELL, 2, '"retries":[]', '"retries":["x"]', None),
        (CELL, 2, '"engine_warnings":[', '"engine_warnings":["x"', "engine_warnings.0"),
        (CELL, 2, '"done":', '"extra":1,"done":', "extra"),
        (CELL, WALK_TURNS, '"outcome":"loss"', '"outcome":"draw"', "terminal.outcome"),
        (CELL, WALK_TURNS, '"speed":0.0', '"speed":0.5', "terminal.manifest.score.speed"),
        (CELL, 3, '"turn":3', '"turn":', None),
        (FREE, 1, '"name":"observe"', '"name":"stop"', "model_response.tool_calls.0.name"),
        (STATS, None, '"outcome": "loss"', '"outcome": "win"', "outcome"),
        ("_summary.json", None, '"wins": 0', '"wins": 1', "models.0.wins"),
        (PACK, None, "max_turns: 6", "max_turns: 7", "easy.max_turns"),
        (RUN, None, '"max_turns": 6', '"max_turns": 7', "fingerprints.m.walk:easy.task"),
        (RUN, None, '"attempts": ', '"attempts": 1', None),
        ("_invocation.json", None, '"todo": 2', '"todo": 1', "todo"),
        (LEDGER, None, '"answered":true', '"answered":false', "m.calls"),
        (LEDGER, None, '"usd":0.', '"usd":1.', "total_usd"),
        (LEDGER, None, '"total_usd":0.', '"total_usd":1.', "total_usd"),
    ],
)
def test_an_edit_is_found_by_file_turn_and_key(run, file, turn, old, new, key):
    if old == '"cash":':
        old = re.search(r'"cash":\d+', (run / file).read_text())[0]
    edit(run / file, old, new, turn)
    assert (file, turn, key) in failures(run)


@pytest.mark.parametrize("file", [CELL, PNG, STATS, PACK, "_summary.json", "_invocation.json"])
def test_a_missing_file_fails(run, file):
    (run / file).unlink()
    assert file in [found[0] for found in failures(run)]


def test_without_either_ledger_the_audit_fails(run):
    (run / LEDGER).write_bytes((run / LEDGER).read_bytes()[:300])
    assert failures(run) == []
    (run / LEDGER).unlink()
    (run / "_history/spend.ledger").unlink()
    assert (LEDGER, None, "m.calls") in failures(run)


def test_a_copy_without_hidden_folders_passes_and_still_shows_an_edit(run):
    before = content_digests(run)
    for hidden in run.glob(".*/"):
        shutil.rmtree(hidden)
    assert run_audit.audit(run, read_run(run)).findings == []
    assert content_digests(run) == before
    assert len(load_cells(run)) == 2
    assert "Results of t" in report_command(run)
    assert failures(run) == []
    edit(run / CELL, '"id":"test"', '"id":"tent"', WALK_TURNS)
    assert failures(run) == [(CELL, WALK_TURNS, None)]


def test_a_record_cut_short_fails_at_the_first_lost_turn(run):
    (run / CELL).write_bytes(b"".join((run / CELL).read_bytes().splitlines(keepends=True)[:2]))
    assert (CELL, 3, None) in failures(run)


def test_saved_images_are_judged_by_pixels(run):
    before = content_digests(run)
    (run / PNG).write_bytes(redrawn((run / PNG).read_bytes()))
    assert (failures(run), content_digests(run)) == ([], before)
    (run / PNG).write_bytes(redrawn((run / PNG).read_bytes(), spoil=True))
    assert failures(run) == [(PNG, 2, None)]
    assert content_digests(run)["."] != before["."]


def test_sent_images_are_judged_by_pixels(run):
    before = content_digests(run)
    redraw_requests(run / CELL, spoil=False)
    only_the_seal = [(CELL, turn, None) for turn in range(1, WALK_TURNS + 1)]
    assert (failures(run), content_digests(run)) == (only_the_seal, before)
    redraw_requests(run / CELL, spoil=True)
    assert (CELL, 1, "model_request.body.messages.1.content.1.image_url.url") in failures(run)


def test_whatever_is_not_part_of_the_run_is_a_note(run):
    files = ["m/old.jsonl", f"{CELL}.partial", "tables/old.csv", "_report.partial.html"]
    for name in files:
        shutil.copy(run / CELL, run / name)
    shutil.copytree(run / "m", run / "dropped")
    text, passed = audit_command(run)
    assert passed
    noted = re.findall("note: (.*): not part of the run", text)
    assert sorted(noted) == sorted([*files, "dropped"])


@pytest.mark.parametrize(
    ("name", "value"), [("engine_version", lambda _: "0"), ("prompt_digest", lambda: "other")]
)
def test_other_rules_name_the_version_to_install(run, monkeypatch, name, value):
    monkeypatch.setattr(f"fogbench.runner.fingerprints.{name}", value)
    for name in ("_invocation.json", "_history/_invocation.json"):
        (run / name).write_text((run / name).read_text().replace(__version__, "0.0.7"))
    text, status = audit_with_status(run)
    assert status == 3, text
    assert "install fogbench==0.0.7 (commit " in text


def test_another_scorer_names_the_version_to_install(run):
    edit(run / STATS, '"scorer": "', '"scorer": "0')
    edit(run / STATS, '"speed": 0.0', '"speed": 0.5')
    assert "another scorer; to audit it, install fogbench==" in audit_command(run)[0]


def test_a_copy_that_cannot_be_written_is_still_audited(run, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    for method in ("write_bytes", "unlink", "mkdir"):  # permissions would not stop root
        monkeypatch.setattr(f"pathlib.Path.{method}", refuse)
    text, passed = audit_command(run)
    assert passed
    assert "was not written: Read-only" in text


def test_a_text_report_is_compared_by_line(tmp_path):
    (tmp_path / "table.csv").write_bytes(b"a,b\r\n1,2\r\n")
    assert not list(compare_files(tmp_path, {"table.csv": b"a,b\n1,2\n"}))
    [found] = compare_files(tmp_path, {"table.csv": b"a,b\n1,3\n"})
    assert str(found) == 'table.csv, line 2: holds "1,2", expected "1,3"'


def test_both_commands_fail_and_keep_the_findings_even_after_a_rebuild(built, tmp_path):
    space = Workspace(shutil.copytree(built.root, tmp_path / "space"))
    edit(space.results / CELL, '"id":"test"', '"id":"longer"', WALK_TURNS)
    finding = f"{CELL}, turn {WALK_TURNS}: edited since it was finished"
    assert finding in space.build(target=TARGET, fails=True)
    assert not (space.results / "_audit.json").exists()
    assert space.json("_audit.failed.json")["passed"] is False
    shutil.copy(built.results / "_audit.json", space.results)
    assert finding in space.fogbench("audit", "results/t", fails=True)
    assert not (space.results / "_audit.json").exists()


@pytest.mark.slow
def test_a_decider_is_replayed_from_its_calls(space):
    space.server.respond = system_one
    write_items(space.root / "items.json.gz", [item("one"), item("two")])
    space.write_run(models=[], deciders="d", decider_kind="http", jevspatial_items="items.json.gz")
    space.build(target=TARGET)
    assert space.json("_audit.json")["findings"] == []
    own, before = space.results / "jevspatial/d", content_digests(space.results)
    calls = (own / "play.calls").read_text().splitlines(keepends=True)
    (own / "play.calls").write_text("".join([calls[0], *calls[-2:0:-1], calls[-1]]))
    assert content_digests(space.results) == before
    edit(own / "answers.json", "0.75", "0.25")
    edit(own / "score.json", '"ece_bins": 10', '"ece_bins": 11')
    shutil.copy(own / "games/dino.gif", own / "games/snake.gif")
    assert {file.removeprefix("jevspatial/d/") for file, _, _ in failures(space.results)} == {
        *("answers.json", "score.json", "play.calls", "games/snake.gif", "_summary.json"),
        ".logs/jevspatial__d__answers.stats.json",  # which holds the answers' checksum
    }
    write_items(space.results / "_inputs/items.json.gz", [item("one")])
    assert len(list(check_items(space.results, read_run(space.results)))) == 1


@pytest.mark.slow
def test_faults_reuse_and_new_weights_are_not_damage(space):
    space.write_run()
    space.build()
    space.server.respond = in_turn(error(500, "busy"), completion("observe"))
    space.write_run("faulty")
    space.build(target="results/faulty/_audit.json")
    faulty, clean = content_digests(space.root / "results/faulty"), content_digests(space.results)
    assert {name for name in clean if clean[name] != faulty[name]} == {
        ".",
        RUN,
        "_summary.json",
        "_report.html",
    }
    edit(space.pack, "base:\n", "base:\n  reward: {survival: 0.9}\n")
    space.write_run("again", reuse=["t"])
    calls = space.calls
    space.build(target="results/again/_audit.json")
    shutil.rmtree(space.root / "results/again/.logs")
    space.build(target="results/again/_audit.json")
    assert space.calls == calls


@pytest.mark.slow
def test_a_server_that_wants_roles_to_alternate_is_played_and_audited(space):
    def strict(request):
        roles = " ".join(message["role"] for message in request.body["messages"])
        refusal = error(400, "Unexpected role 'user' after role 'tool'")
        return refusal if "tool user" in roles else completion("observe")

    space.server.respond = strict
    space.write_run()
    assert "The audit passed" in space.build(target=TARGET)
    assert space.calls == WALK_TURNS + 1


@pytest.mark.slow
def test_two_clean_builds_of_the_paper_have_equal_digests(tmp_path):
    audits = []
    for name in ("one", "other"):
        space = Workspace(tmp_path / name)
        space.build(target="results/paper-v1/_audit.json", cores=2)
        folder = space.root / "results/paper-v1"
        audits.append(json.loads((folder / "_audit.json").read_text()))
    assert audits[0]["content_digests"] == audits[1]["content_digests"]
    assert audits[0]["sha256"] != audits[1]["sha256"]

    shared = "../jevspatial/jevspatial_v1_items.json.gz"
    items = json.loads(gzip.decompress((folder / shared).read_bytes()))
    (folder / shared).write_bytes(gzip.compress(json.dumps(items[:-1]).encode()))
    assert [found.file for found in check_items(folder, read_run(folder))] == [shared]


@pytest.mark.slow
@needs_shared
def test_a_run_audits_without_its_original_map(space):
    original = min((SHARED / "data/maps").glob("*.oramap"))
    shutil.copy(original, space.root / "packs/field.oramap")
    edit(space.pack, "{generator: arena, width: 32, height: 20}", "field")
    space.write_run(models="builtin/stall")
    space.build()
    shutil.rmtree(space.root / "packs")
    assert failures(space.results) == []
    (space.results / "_inputs/packs/walk/field.oramap").unlink()
    assert failures(space.results) == [(PACK, None, "easy")]


def test_a_better_reply_parser_fails_no_untouched_cell(run, monkeypatch):
    monkeypatch.setattr("fogbench.audit.cells.parse_reply", lambda *_: Reply(text="Otherwise."))
    assert failures(run) == []
    edit(run / CELL, '"retries":[]', '"retries":["x"]')
    assert (CELL, 1, "model_response.text") in failures(run)


@pytest.mark.slow
def test_a_better_answer_parser_fails_no_untouched_decider(space, monkeypatch):
    space.server.respond, run = system_one, space.results
    write_items(space.root / "items.json.gz", [item("one"), item("two")])
    space.write_run(models=[], deciders="d", decider_kind="http", jevspatial_items="items.json.gz")
    space.build()

    def unread(kind, questions, response):
        return {name: {"flags": ["refused"]} for name in questions}

    monkeypatch.setattr("fogbench.jevspatial.answering.answers_in_reply", unread)
    monkeypatch.setattr("fogbench.audit.works.task_scorer_digest", lambda run: "newer code")
    text, passed = audit_command(run)
    assert passed, text
    assert "answers.calls: replies are now read otherwise" in text
    answers = next(run.glob("jevspatial/*/answers.json"))
    answers.write_text(answers.read_text() + " ")
    assert [key for _, _, key in failures(run)] == ["result_sha256"]


def test_the_ledger_is_held_to_calls_rather_than_turns(run):
    edit(run / STATS, f'"model_calls": {WALK_TURNS}', f'"model_calls": {WALK_TURNS + 1}')
    assert (LEDGER, None, "m.calls") in failures(run)
