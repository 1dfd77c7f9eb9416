"""Files that lie in a run's folder without being part of it. A pass does not vouch for them."""

import posixpath
from collections.abc import Collection, Iterator
from itertools import accumulate
from pathlib import Path, PurePosixPath

from fogbench.audit.findings import Finding
from fogbench.records.forms import stored_name
from fogbench.records.run import (
    FIGURES,
    HISTORY,
    INPUTS,
    INVOCATION,
    REPORT,
    RESCUES,
    SUMMARY,
    TABLES,
    Run,
    decider_folder,
)

_OF_A_DECIDER = ("answers.json", "score.json", "play.json", "games")


def stray(name: str) -> Finding:
    return Finding(name, "not part of the run, so neither checked nor counted", fails=False)


def find_strays(folder: Path, run: Run, names: Collection[str]) -> Iterator[Finding]:
    """A folder with nothing of the run in it stands for its files.

    Tables and figures are left to the check of the reports, which knows their names.
    """
    own = {HISTORY, INPUTS, INVOCATION, SUMMARY, REPORT, RESCUES, TABLES, FIGURES}
    own |= {stored_name(folder, run.record_name(work)) for work in run.works()}
    own |= {run.record_name(cell).removesuffix(".jsonl") for cell in run.cells()}
    own |= {f"{decider_folder(name)}/{part}" for name in run.deciders for part in _OF_A_DECIDER}
    refused = own & {name.removesuffix(".refused") for name in names if name.endswith(".refused")}
    own |= {f"{record}.{ending}" for record in refused for ending in ("refused", "partial", "turn")}
    shared = {str(parent) for name in own for parent in PurePosixPath(name).parents}
    for name in names:
        downwards = accumulate(name.split("/"), posixpath.join)
        outermost = next((path for path in downwards if path not in shared), name)
        if outermost not in own and not name.startswith("."):
            yield stray(outermost)
