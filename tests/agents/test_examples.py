"""The examples and the guide's own agent, as a reader would run them."""

import re
import shutil

import pytest

from shared import ROOT


@pytest.mark.slow
def test_the_examples_share_one_table(space, server):
    shutil.copytree(ROOT / "examples", space.root, dirs_exist_ok=True)
    guide = (ROOT / "docs/agents.md").read_text()
    for name in ("hunter.py", "scratchpad.py"):
        assert f"```python\n{(space.root / name).read_text()}```" in guide
    served = (f"base_url={server.url}", "price=1,2", "seeds=1", "packs=packs")
    printed = space.build("--config", *served, target="results/compare/_summary.json")
    space.results = space.root / "results/compare"
    rows = space.json()["models"]
    assert [row["cells"] for row in rows] == [1] * 8
    assert all(re.search(re.escape(row["model"]), printed) for row in rows)
    asked = [request.body["messages"] for request in server.requests]
    for prompt in ("Scout before you commit", "You have only 6 turns"):
        turns = [sum(m["role"] == "user" for m in said) for said in asked if prompt in str(said[0])]
        assert sorted(turns) == [1, 1, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6]
    assert "The audit passed" in space.fogbench("audit", "results/compare")
