"""Telling Snakemake which outputs to make again, and keeping it from deleting paid records."""

import os
import sys
import tempfile
import uuid
from functools import cache
from pathlib import Path
from typing import IO, Any

from fogbench.records.compression import removing_old_form
from fogbench.records.forms import plain_name
from fogbench.workflow.console import refuse


def rerun_unless(current: bool) -> list[str]:
    """The inputs that make a job run: none if it is current, or else a file made just now."""
    return [] if current else [os.path.relpath(_new_file().name)]


@cache
def _new_file() -> IO[bytes]:
    Path(".snakemake").mkdir(exist_ok=True)
    file = tempfile.NamedTemporaryFile(buffering=0, dir=".snakemake", prefix="out-of-date-")  # noqa: SIM115
    file.write(uuid.uuid4().bytes)  # Snakemake compares checksums too
    return file


@cache
def forbid_deleting_records(folder: Path) -> None:
    """End the command before this process removes a record, whichever flag or profile asks."""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        path = Path(os.fsdecode(arguments[0])) if event == "os.remove" else None
        if not path or removing_old_form.get():
            return
        is_record = plain_name(path.name).endswith((".jsonl", ".calls"))
        if is_record and folder in path.parent.resolve().parents:
            refuse(f"Snakemake may not delete {path}. To play it afresh, remove it yourself.")

    sys.addaudithook(check)
