"""`compress`: the same cells as standard zstd files, with nothing bought again and nothing lost."""

import base64
import csv
import os
import shutil
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import msgspec
import pandas as pd
import pytest
import zstandard

import fogbench
from fogbench.audit.run_audit import audit
from fogbench.cli.export import export_chat
from fogbench.errors import FogbenchError
from fogbench.records import archive_format
from fogbench.records.compressed import encode_cell
from fogbench.records.compression import store_cell
from fogbench.records.reader import compressed_minimaps, file_bytes, is_complete, record_bytes
from fogbench.records.run import read_run
from fogbench.runner.outside import OutsidePlayer
from fogbench.runner.outside_results import ResultsUpdater
from fogbench.web.viewer.catalog import Catalog
from shared import ROOT
from workspace import WALK_TURNS, finish

MINIMAPS = {"turn_001.png": b"one that was sent", "turn_002.png": b"one that was not"}
LINES = b'{"image":"%s"}\r\n{"terminal":{}}\n' % base64.b64encode(MINIMAPS["turn_001.png"])
DUEL = str(ROOT / "tests/matches/duel.yaml")
STEM = "walk__easy__seed1__vision"
PLAIN, COMPRESSED = f"results/t/m/{STEM}.jsonl", f"results/t/m/{STEM}.jsonl.zst"


def files_in(folder):
    """Less the hidden drafts that a kill leaves."""
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def names_in(folder):
    return sorted(path.name for path in folder.glob("[!.]*"))


def audited(space):
    found = audit(space.results, read_run(space.results))
    assert not found.findings
    return found.content_digests


def as_read(space):
    """What the export, the viewer and the loaders make of the run."""
    export_chat(space.results, space.root / "out.jsonl", [], [], [])
    catalog, cell = Catalog(space.results), f"m/{STEM}"
    shown = catalog.details(cell), catalog.turn(cell, 2), catalog.minimap(cell, 2)
    turns = fogbench.load_turns(space.results).to_csv()
    return (space.root / "out.jsonl").read_bytes(), shown, catalog.listing().rows, turns


def assert_paths_exist(space):
    with (space.results / "tables/cells.csv").open(encoding="utf-8-sig") as table:
        named = [value for row in csv.DictReader(table) for value in row.values()]
    in_summary = [row["jsonl_path"] for row in space.json()["results"]]
    assert [name for name in named if ".jsonl" in name] == in_summary
    assert sorted(space.results / name for name in in_summary) == space.records()


def test_a_compressed_run_reads_as_the_plain_one_that_it_turns_back_into(space):
    space.write_run(compress=True)
    space.build()
    [record] = space.records()
    read, lines = as_read(space), zstandard.decompress(record.read_bytes())
    assert names_in(record.parent) == [f"{STEM}.jsonl.zst"]
    assert record.stat().st_size < len(lines) / 10
    assert f"m/{STEM}/turn_002.png" in audited(space)
    assert_paths_exist(space)

    store_cell(space.root / PLAIN, compress=False)
    assert ((space.root / PLAIN).read_bytes(), as_read(space)) == (lines, read)


@pytest.mark.slow
def test_compressed_cells_are_kept_reused_and_taken_back_for_nothing(space):
    space.write_run()
    space.build()
    record, calls = space.root / COMPRESSED, space.calls
    plain, digests = files_in(record.parent), audited(space)
    space.write_run("v", reuse="t", compress=True)
    space.build(target="results/v/_summary.json")
    space.write_run(compress=True)
    space.build()
    assert files_in(record.parent) == files_in(space.root / "results/v/m")
    assert (names_in(record.parent), audited(space)) == ([record.name], digests)
    assert_paths_exist(space)
    assert "Nothing to be done" in space.build()

    space.write_run("u", reuse="t")
    space.build(target="results/u/_summary.json")
    assert (files_in(space.root / "results/u/m"), space.calls) == (plain, calls)

    space.write_run(compress=True, temperature=0.123)
    assert "1 paid cell is stale" in space.build(fails=True)
    space.build("--config", "rebuild_stale=true")
    assert len(list(space.results.glob(".stale/*/*/record.stale.zst"))) == 1
    for place in (".state", "_history"):
        [ledger] = (space.results / place).glob("*ledger*")
        ledger.unlink()
    calls = space.calls
    space.write_run(compress=True)
    space.build()
    assert (record_bytes(record), space.calls) == (plain[f"{STEM}.jsonl"], calls)
    assert len(ledger.read_bytes().split()) == calls == 2 * WALK_TURNS
    space.fogbench("audit", space.results)
    compressed = record.read_bytes()
    space.write_run()
    space.build()
    assert (files_in(record.parent), space.calls) == (plain, calls)
    assert_paths_exist(space)

    (space.root / PLAIN).unlink()
    record.write_bytes(compressed[: len(compressed) // 2])
    assert f"{STEM}.jsonl.zst, turn 1: damaged" in space.fogbench("audit", "results/t", fails=True)
    assert "rebuild_stale" in space.build(fails=True)
    assert space.calls == calls


@pytest.mark.slow
def test_every_command_reads_compressed_cells(space):
    reference = "    reference: [{squad: own 2tnk, steps: [{move_units: [22, 10]}]}]\n  medium:"
    space.pack.write_text(space.pack.read_text().replace("  medium:", reference))
    space.write_run(compress=True, models="m,builtin/stall", fog_modes="vision,structured")
    space.build(target="results/t/_rescues.json")
    rescues = space.json("_rescues.json")["cells"].values()
    assert [bool(each["still_winnable_on"]) for each in rescues] == [True] * 4
    space.build(target="results/t/_audit.json")
    assert space.json("_audit.json")["findings"] == []
    assert fogbench.load_spatial(space.root / COMPRESSED, turn=2).any()
    assert fogbench.load_spatial(space.results, f"m__{STEM}", turn=2).any()
    assert "Results of t" in space.fogbench("report", "results/t")
    space.fogbench("site", "results/t", "--out", "site")
    assert len(list((space.root / "site/data").rglob("*.png"))) > 4 * WALK_TURNS
    space.fogbench("archive", "results/t", "--out", "t.fogbench")
    assert "The audit passed" in space.fogbench("audit", "t.fogbench")

    record = space.root / COMPRESSED
    lines = zstandard.decompress(record.read_bytes())
    (space.root / PLAIN).write_bytes(lines)  # as `zstd -d` leaves it
    assert f"{STEM}.jsonl: not part of the run" in space.fogbench("audit", "results/t")
    (space.root / PLAIN).unlink()
    record.write_bytes(zstandard.compress(lines.replace(b'{"', b'{ "', 1)))
    said = space.fogbench("audit", "results/t", fails=True)
    assert f"{record.name}, turn 1: edited since" in said
    assert f"{record.name}: not what the earlier" in said

    calls = space.calls
    record.unlink()
    space.build()
    assert (space.calls, record.exists()) == (calls + WALK_TURNS, True)


@pytest.mark.slow
def test_a_compressed_cell_is_a_target_that_snakemake_cannot_delete(space):
    space.write_run(compress=True, seeds="1-2")
    assert f"`compress` is on, so ask for {COMPRESSED}" in space.build(target=PLAIN, fails=True)
    assert space.calls == 0
    space.build(target=COMPRESSED)
    stored = files_in(space.results / "m")
    assert (list(stored), space.calls) == ([f"{STEM}.jsonl.zst"], WALK_TURNS)
    assert "Nothing to be done" in space.build(target=COMPRESSED)
    space.build("--forceall", target=COMPRESSED)
    assert "may not delete" in space.build("--delete-all-output", target=COMPRESSED, fails=True)
    space.build("--delete-all-output")
    assert files_in(space.results / "m") == stored

    space.write_run(seeds="1-2")
    assert f"`compress` is off, so ask for {PLAIN}" in space.build(target=COMPRESSED, fails=True)
    space.build(target=PLAIN)
    assert names_in(space.results / "m") == [STEM, f"{STEM}.jsonl"]
    space.write_run(compress=True, seeds="1-2")
    space.build(target=COMPRESSED)
    assert (files_in(space.results / "m"), space.calls) == (stored, WALK_TURNS)


@pytest.mark.slow
def test_compressed_matches_and_outside_games_follow_the_setting(space, monkeypatch):
    monkeypatch.chdir(space.root)
    monkeypatch.setattr(ResultsUpdater, "start", lambda self: None)
    games = {"models": "m,n", "opponents": "all", "packs": ["packs/walk.yaml", DUEL]}
    space.write_run(**games)
    with closing(OutsidePlayer("t", "ann", "human")) as ann:
        while game := ann.next_game():
            while not game.env.outcome:
                game.end_turn(100)
    space.build()
    calls, plain = space.calls, {path: path.read_bytes() for path in space.records()}
    space.write_run(**games, compress=True)
    space.build(COMPRESSED)  # a named record is guarded from Snakemake, but not from conversion
    assert space.records() == [Path(f"{path}.zst") for path in plain]
    assert not list(space.results.glob("*/*/turn_*.png"))
    assert "The audit passed" in space.fogbench("audit", "results/t")
    with closing(OutsidePlayer("t", "ann", "human")) as ann:
        assert ann.next_game() is None
    space.write_run(**games)
    space.build(PLAIN)
    assert ({path: path.read_bytes() for path in space.records()}, space.calls) == (plain, calls)

    space.write_run(**games, compress=True)
    space.build()
    [seat] = space.results.glob("m/*seat1-vs-n.jsonl.zst")
    seat.write_bytes(zstandard.compress(b"".join(record_bytes(seat).splitlines(True)[:-1])))
    space.build()
    assert space.calls == calls + 1
    seat.unlink()
    assert "the other seat's record is missing" in space.build(fails=True)
    space.build("--config", "rebuild_stale=true")
    assert space.records() == [Path(f"{path}.zst") for path in plain]
    assert "The audit passed" in space.fogbench("audit", "results/t")


# Kills the build's own process group just before its nth change to a cell's files.
KILLER = """
import os, signal, sys
left = int(os.environ["CHANGES_BEFORE_KILL"])
def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.rmdir") and "results/t/m/" in str(arguments[0]):
        left -= os.path.exists(arguments[0])
        if left < 0:
            os.killpg(os.getsid(0), signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("compress", "changes", "then"),
    [
        *((True, changes, True) for changes in (0, 1, 3, WALK_TURNS + 2)),
        *((False, changes, False) for changes in (2, WALK_TURNS + 1)),
        *[(True, 1, False), (False, 2, True), (False, WALK_TURNS + 1, True)],
    ],
)
def test_a_build_killed_as_it_converts_loses_nothing_and_buys_nothing(
    space, compress, changes, then
):
    space.write_run(compress=not compress)
    space.build()
    digests, env = audited(space), space.env
    space.write_run(compress=compress)
    space.write("killer/sitecustomize.py", KILLER)
    path = os.pathsep.join(filter(None, [str(space.root / "killer"), env.get("PYTHONPATH")]))
    space.env = env | {"PYTHONPATH": path, "CHANGES_BEFORE_KILL": str(changes)}
    killed = space.start_build()
    finish(killed, fails=True)
    assert killed.returncode == -signal.SIGKILL
    space.env = env
    assert len(fogbench.load_turns(space.results)) == WALK_TURNS

    space.write_run(compress=then)
    space.build()
    left = [f"{STEM}.jsonl.zst"] if then else [STEM, f"{STEM}.jsonl"]
    assert (names_in(space.results / "m"), space.calls) == (left, WALK_TURNS)
    assert audited(space) == digests


@pytest.fixture
def record(tmp_path):
    (tmp_path / "cell").mkdir()
    for name, png in MINIMAPS.items():
        (tmp_path / "cell" / name).write_bytes(png)
    (tmp_path / "cell.jsonl").write_bytes(LINES)
    return tmp_path / "cell.jsonl"


@pytest.fixture
def compressed(record):
    store_cell(record, compress=True)
    return record.with_name("cell.jsonl.zst")


def test_other_programs_read_exactly_the_record(compressed):
    stored = compressed.read_bytes()
    assert zstandard.decompress(stored) == LINES
    assert zstandard.get_frame_parameters(stored).has_checksum
    with zstandard.open(compressed) as file:
        assert file.read() == LINES
    for across in (False, True):
        reader = zstandard.ZstdDecompressor().stream_reader(stored, read_across_frames=across)
        assert reader.read() == LINES
    assert list(pd.read_json(compressed, lines=True)) == ["image", "terminal"]
    if shutil.which("zstd"):
        assert subprocess.check_output(["zstd", "-dc", compressed]) == LINES


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("steps", range(4))
def test_a_conversion_stopped_at_any_step_loses_nothing(record, monkeypatch, compress, steps):
    plain, left = files_in(record.parent), iter(range(steps))
    store_cell(record, compress=not compress)

    def stopping(change):
        def step(path, *arguments, **options):
            if path.exists() and next(left, None) is None:
                raise KeyboardInterrupt
            return change(path, *arguments, **options)

        return step

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stopping(Path.replace))
        patch.setattr(Path, "unlink", stopping(Path.unlink))
        store_cell(record, compress=compress)
    assert record_bytes(record) == LINES
    assert {name: file_bytes(record.with_suffix("") / name) for name in MINIMAPS} == MINIMAPS
    store_cell(record, compress=True)
    assert names_in(record.parent) == ["cell.jsonl.zst"]
    store_cell(record, compress=False)
    assert files_in(record.parent) == plain


@pytest.mark.slow
def test_damage_never_gives_other_lines_or_minimaps(record, compressed):
    sound, seen = compressed.read_bytes(), set()
    for at in range(0, len(sound), 3):
        for content in (sound[:at], sound[:at] + bytes([sound[at] ^ 16]) + sound[at + 1 :]):
            compressed.write_bytes(content)
            seen.add(is_complete(record))
            assert not is_complete(record) or record_bytes(record) == LINES
            assert compressed_minimaps(record) in ({}, MINIMAPS)
    assert seen == {True, False}


def test_lines_added_in_another_frame_are_damage(record, compressed):
    compressed.write_bytes(compressed.read_bytes() + zstandard.compress(LINES))
    assert not is_complete(record)


def test_a_link_beside_a_record_is_not_read_in_its_place(record):
    record.with_name("elsewhere").write_bytes(zstandard.compress(b"secret"))
    record.with_name("cell.jsonl.zst").symlink_to("elsewhere")
    assert record_bytes(record) == LINES


def test_a_cell_that_grows_past_the_limit_is_damaged(record, compressed, monkeypatch):
    monkeypatch.setattr(archive_format, "SMALL", 1000)
    compressed.write_bytes(zstandard.compress(b" " * 2**20 + LINES))
    assert not is_complete(record)
    compressed.write_bytes(zstandard.compress(b" " * 2**10 + LINES))
    assert is_complete(record)


@pytest.mark.parametrize(
    "index",
    [
        {"../escaped.png": b"x"},
        {"turn_1.png": (10, 2**60)},
        {"turn_1.png": (-1, 4)},
        {"turn_1.png": (10, 8), "turn_2.png": (10, 8)},
    ],
)
def test_minimaps_outside_their_cell_or_sharing_bytes_are_ignored(record, compressed, index):
    listed = zstandard.compress(msgspec.msgpack.encode(index))
    frame = b"\x5b\x2a\x4d\x18" + len(listed).to_bytes(4, "little") + listed
    compressed.write_bytes(zstandard.compress(LINES) + frame)
    store_cell(record, compress=False)
    assert files_in(record.parent) == {"cell.jsonl": LINES}


@pytest.mark.parametrize("beside", ["half a plain copy", "half a compressed copy", "by hand"])
@pytest.mark.slow
def test_what_zstd_itself_leaves_is_put_right(record, beside):
    plain, compressed = files_in(record.parent), record.with_name("cell.jsonl.zst")
    whole = zstandard.compress(LINES) if beside == "by hand" else encode_cell(record, MINIMAPS)
    compressed.write_bytes(whole[:20] if beside == "half a compressed copy" else whole)
    if beside == "half a plain copy":
        record.write_bytes(LINES[:20])
    assert record_bytes(record) == LINES
    store_cell(record, compress=True)
    assert names_in(record.parent) == [compressed.name]
    store_cell(record, compress=False)
    assert files_in(record.parent) == plain


@pytest.mark.parametrize("compress", [True, False])
def test_two_forms_that_differ_are_both_kept(record, compressed, compress):
    record.write_bytes(LINES.replace(b"image", b"other"))
    before = files_in(record.parent)
    with pytest.raises(FogbenchError, match=r"differs from cell\.jsonl\.zst"):
        store_cell(record, compress=compress)
    assert files_in(record.parent) == before
