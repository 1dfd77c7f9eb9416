"""A run as one file: restored exactly, read in place, and refused if it is unsound."""

import base64
import json
import lzma
import random
import re
import shutil
import tarfile
import urllib.request

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from fogbench.errors import FogbenchError
from fogbench.records.archive import archive
from fogbench.records.archive_format import BLOCK, Contents, Entry, write_pieces
from fogbench.records.files import FORMAT_VERSION
from fogbench.records.images import split_at_pngs
from fogbench.records.unpacking import unpack
from shared import ROOT
from workspace import BIN, Workspace

KEY = "sk-test-0123456789abcdef"


def files(folder):
    return {
        path.relative_to(folder): path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


@pytest.fixture
def run(tmp_path):
    """The run that 0.1.0 stored."""
    with tarfile.open(ROOT / "tests/stored/format-1.tar.xz") as stored:
        stored.extractall(tmp_path / "project", filter="data")
    return tmp_path / "project/results/t"


def edit_plan(run, change):
    plan = json.loads((run / "_inputs/run.json").read_text())
    change(plan)
    (run / "_inputs/run.json").write_text(json.dumps(plan))


def refusal(file):
    """Why the archive is refused, which must leave nothing behind."""
    before = sorted(file.parent.rglob("*"))
    with pytest.raises(FogbenchError, match=re.escape(str(file))) as caught:
        unpack(file, file.parent / "new/run")
    assert sorted(file.parent.rglob("*")) == before
    return str(caught.value)


@pytest.mark.slow
def test_a_paid_run_passes_its_audit_from_an_archive(space):
    space.write_run(agent="openra-bench", api_key_env="TEST_KEY")
    space.env |= {"TEST_KEY": KEY}
    space.build()
    space.fogbench("archive", "results/t", "--out", "t.fogbench")
    assert KEY.encode() not in lzma.decompress((space.root / "t.fogbench").read_bytes())
    shutil.rmtree(space.results)
    assert "The audit passed. Cells replayed: 1." in space.fogbench("audit", "t.fogbench")

    space.fogbench("unpack", "t.fogbench", "--out", "u")
    (space.root / "u/m/a.jsonl.zst").write_bytes(zstandard.compress(f"{KEY} ".encode() * 99))
    assert "a.jsonl.zst: holds the key" in space.fogbench("archive", "u", "--out", "v", fails=True)


def test_the_commands_read_an_archive_as_they_read_its_run(run, tmp_path):
    space = Workspace(tmp_path)
    (scratch := tmp_path / "scratch").mkdir()
    space.env |= {"TMPDIR": str(scratch)}
    space.fogbench("archive", run, "--out", "t.fogbench")
    space.fogbench("unpack", "t.fogbench", "--out", "again")
    assert files(tmp_path / "again") == files(run)
    assert any(b"iVBORw0KGgo" in record.read_bytes() for record in run.glob("m/*.jsonl"))
    assert b"iVBORw0KGgo" not in lzma.decompress((tmp_path / "t.fogbench").read_bytes())
    shutil.rmtree(run)

    audited = space.fogbench("audit", "t.fogbench", fails=True)  # with 3, as the run is closed
    reported = space.fogbench("report", "t.fogbench")
    assert "The seals, ledger, scores and summary hold." in audited
    assert str(scratch) not in audited + reported
    report = tmp_path / re.search("The report is (.*)", reported)[1]
    assert report.read_bytes() == (tmp_path / "again/_report.html").read_bytes()

    viewer = space.start(BIN / "fogbench", "view", "t.fogbench", "--port", 0)
    try:
        url = re.search(r"http://\S+", viewer.stdout.readline())[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert len(json.load(direct.open(f"{url}api/cells"))["rows"]) == 2
    finally:
        viewer.terminate()
        viewer.communicate(timeout=10)
    assert list(scratch.iterdir()) == []


def test_any_file_comes_back_and_nothing_is_written_over(run, tmp_path):
    (run / "empty folder").mkdir()
    (run / "通义\n.txt").touch()
    image = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(range(200)))
    (run / "across blocks").write_bytes(b" " * (BLOCK - 101) + image)
    file, out = tmp_path / "t.fogbench", tmp_path / "out"
    archive(run, file)
    out.mkdir()
    unpack(file, out)
    with pytest.raises(FogbenchError, match="not empty"):
        unpack(file, out)
    with pytest.raises(FogbenchError, match="not an archive"):
        archive(run, out / "_summary.json")
    with pytest.raises(FogbenchError, match="inside the run"):
        archive(run, run / "t.fogbench")
    assert files(out) == files(run)


@given(st.lists(st.sampled_from([b"iVBORw0KGgo", b"A", b"B", b"/", b"=", b'"'])).map(b"".join))
def test_what_only_looks_like_an_image_is_kept_exactly(text):
    assert b"".join(plain + base64.b64encode(png) for plain, png in split_at_pngs(text)) == text


def test_no_key_gets_in(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    edit_plan(run, lambda plan: plan["models"]["m"].update(api_key_env="TEST_KEY"))
    (run / ".env").write_text(f"TEST_KEY={KEY}")
    file = tmp_path / "t.fogbench"
    assert "Left out" in archive(run, file)
    sound = file.read_bytes()
    assert KEY.encode() not in lzma.decompress(sound)

    (run / "notes").write_text(" " * (BLOCK - 5) + KEY)
    with pytest.raises(FogbenchError, match="notes: holds the key in TEST_KEY"):
        archive(run, file)
    (run / "link").symlink_to(run / ".env")
    with pytest.raises(FogbenchError, match="link: a link"):
        archive(run, file)
    assert file.read_bytes() == sound


def test_a_damaged_archive_is_refused(run, tmp_path):
    archive(run, file := tmp_path / "t.fogbench")
    sound, chance = file.read_bytes(), random.Random(1)
    places = [0, len(sound) - 1, len(sound) - 30, *chance.sample(range(len(sound)), 4)]
    flipped = (sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in places)
    for content in (*flipped, *(sound[:at] for at in places), lzma.compress(b"something else")):
        file.write_bytes(content)
        refusal(file)


def holding(path, size=1, stated=1, content=b"x"):
    return [Contents(FORMAT_VERSION, 1, stated), Entry(path, size, 0), content]


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        (holding(b"../x"), "outside itself"),
        (holding(b"a/../../x"), "outside itself"),
        (holding(b"{folder}/x"), "outside itself"),
        (holding(b"x", size=10**10, stated=10**10), "too large"),
        ([Contents(FORMAT_VERSION, 10**8, 0)], "too large"),
        (holding(b"x", content=b"more than it says"), "damaged"),
        (holding(b"x", size=2, content=b"xx"), "damaged"),
        (holding(b"x"), "not a fogbench run"),
        ([Contents(FORMAT_VERSION + 1, 0, 0)], "upgrade fogbench"),
    ],
)
def test_an_unsound_archive_is_refused(tmp_path, pieces, cause):
    def placed(piece):
        if isinstance(piece, Entry):
            return Entry(piece.path.replace(b"{folder}", bytes(tmp_path)), piece.size, 0)
        return piece

    with (tmp_path / "t.fogbench").open("wb") as file:
        write_pieces(file, map(placed, pieces))
    assert cause in refusal(tmp_path / "t.fogbench")


def test_a_run_whose_records_would_lie_outside_is_refused(run, tmp_path):
    edit_plan(run, lambda plan: plan.update(timestamp="../elsewhere"))
    archive(run, tmp_path / "t.fogbench")
    assert "outside itself" in refusal(tmp_path / "t.fogbench")
