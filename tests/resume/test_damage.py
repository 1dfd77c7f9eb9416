"""A torn end costs one call. Any other damage is reported, and is bought again only on request."""

import json

import pytest
from resume.scene import calls_of, preview, record_of, set_aside, to_run, write_deciders

from fogbench.records.journal import partial_of
from workspace import WALK_TURNS, lines_of


def rewrite(record, change, *, finished=False):
    """Change the record's lines, and leave it under its unfinished name unless `finished`."""
    content = b"".join(change(record.read_bytes().splitlines(keepends=True)))
    record.unlink()
    (record if finished else partial_of(record)).write_bytes(content)
    return content


def garbled(lines, index):
    return [*lines[:index], lines[index].replace(b'":', b"\0", 1), *lines[index + 1 :]]


@pytest.mark.slow
def test_damage_of_every_kind(space, till):
    cells = "torn,unended,first,cut,tail,deleted,middle,head,last,whole"
    space.write_run(models=cells)
    scores = write_deciders(space, "d-torn,d-cut,d-tail,d-deleted,d-middle,d-finished")
    space.build(*scores)
    till.bought()

    rewrite(record_of(space, "torn"), lambda lines: [*lines[:3], lines[3][:500]])
    rewrite(record_of(space, "unended"), lambda lines: [*lines[:3], lines[3][:-1]])
    rewrite(record_of(space, "first"), lambda lines: [lines[0][:500]])
    rewrite(record_of(space, "cut"), lambda lines: [*lines[:4], lines[4][:99]], finished=True)
    rewrite(record_of(space, "tail"), lambda lines: [*lines, b'{"tu'], finished=True)
    (record_of(space, "cut").with_suffix("") / "turn_007.png").write_bytes(b"of a longer game")
    deleted = record_of(space, "deleted").read_bytes()
    record_of(space, "deleted").unlink()
    rewrite(calls_of(space, "d-torn"), lambda lines: [*lines[:4], lines[4][:50]])
    rewrite(calls_of(space, "d-cut"), lambda lines: [*lines[:5], lines[5][:50]], finished=True)
    rewrite(calls_of(space, "d-tail"), lambda lines: [*lines, b'{"ca'], finished=True)
    calls_of(space, "d-deleted").unlink()
    space.build(*scores)
    assert till.bought() == {
        **{"torn": 3, "unended": 2, "first": 6, "cut": 2, "deleted": 6},
        **{"d-torn": 3, "d-cut": 2, "d-deleted": 6},
    }
    assert record_of(space, "deleted").read_bytes() != deleted
    assert "cut short" in next(space.results.glob(".logs/cut__*.log")).read_text()

    damaged = [
        rewrite(record_of(space, "middle"), lambda lines: garbled(lines[:5], 2)),
        rewrite(record_of(space, "head"), lambda lines: garbled(lines[:5], 0)),
        rewrite(record_of(space, "last"), lambda lines: garbled(lines, 5), finished=True),
        rewrite(calls_of(space, "d-middle"), lambda lines: garbled(lines[:5], 2)),
        rewrite(calls_of(space, "d-finished"), lambda lines: garbled(lines, 2), finished=True),
    ]
    output = space.build(*scores, fails=True)
    assert "middle__walk__easy__seed1__vision: line 3 of its record is damaged" in output
    assert "d-finished__answers: line 3 of its record is damaged" in output
    assert till.bought() == {}

    space.build(*scores, "--config", "rebuild_stale=true")
    assert till.bought() == {"middle": 4, "head": 6, "last": 1, "d-middle": 3, "d-finished": 1}
    assert set_aside(space) == sorted(damaged)
    for record in space.records():
        assert [line["turn"] for line in lines_of(record)] == [1, 2, 3, 4, 5, 6]
        assert len(list(record.with_suffix("").iterdir())) == WALK_TURNS
    assert to_run(preview(space)) == (0, 10)


def test_files_of_a_newer_format_are_left_alone(space):
    space.write_run()
    newer = json.dumps({"header": {"format_version": 99, "of": "another shape"}}) + "\n"
    record = record_of(space, "m")
    record.parent.mkdir(parents=True)
    for path in (record, partial_of(record), space.results / "_invocation.json"):
        path.write_text('{"format_version": 99}' if path.suffix == ".json" else newer)
        output = preview(space, "--rebuild-stale", fails=True)
        assert f"{path.name}: stored in format 99" in output
        path.unlink()
