"""A user's working directory, driven through the real commands."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from shared import ROOT

BIN = Path(sys.executable).parent
WALK_TURNS = 6  # how long a player who stands still lasts on the easy level of `walk`


class Workspace:
    def __init__(self, root, server=None):
        self.root = root
        self.server = server
        self.env = {k: v for k, v in os.environ.items() if not k.endswith("_API_KEY")}
        self.pack = root / "packs" / "walk.yaml"
        self.results = root / "results" / "t"
        shutil.copytree(ROOT / "tests/data/packs", root / "packs", dirs_exist_ok=True)

    def write_run(self, label="t", **settings):
        """One paid cell of `walk` on the test server, unless `settings` say otherwise."""
        served = {"base_url": self.server.url, "price": [1, 2]} if self.server else {}
        one_cell = {"models": "m", "packs": "packs", "levels": "easy", "seeds": 1, "backoff": 0.002}
        self.write(f"config/runs/{label}.yaml", yaml.safe_dump(one_cell | served | settings))

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def start(self, *command, **options):
        return subprocess.Popen(
            [str(part) for part in command],
            cwd=self.root,
            env=self.env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )

    def start_build(self, *flags, target="results/t/_summary.json", cores=4, **options):
        snakemake = [BIN / "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", cores]
        return self.start(*snakemake, target, *flags, **options)

    def build(self, *flags, fails=False, **options):
        return finish(self.start_build(*flags, **options), fails)

    def fogbench(self, *arguments, fails=False):
        return finish(self.start(BIN / "fogbench", *arguments), fails)

    def json(self, name="_summary.json"):
        return json.loads((self.results / name).read_text())

    def records(self):
        return sorted([*self.results.glob("**/*.jsonl"), *self.results.glob("**/*.jsonl.zst")])

    @property
    def calls(self):
        return len(self.server.requests)


def finish(process, fails=False):
    """All that the command printed. It must end as expected, and never with a traceback."""
    output, _ = process.communicate(timeout=240)
    assert (process.returncode != 0) == fails, output
    assert "Traceback" not in output, output
    return output


def lines_of(record):
    return [json.loads(line) for line in record.read_text().splitlines()]
