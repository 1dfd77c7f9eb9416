"""One turn's spatial tensor, read from a record."""

from itertools import islice
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from fogbench.errors import InputError, unknown
from fogbench.records.forms import stored_file
from fogbench.records.reader import holds, raw_lines
from fogbench.records.run import cell_id, read_run
from fogbench.userfiles.text import as_path


class _Observation(msgspec.Struct):
    spatial: list[float]
    spatial_shape: tuple[int, int, int]


class _Line(msgspec.Struct):
    obs: _Observation


def spatial_tensor(where: str | PathLike[str], name: str | None, turn: int) -> NDArray[np.float32]:
    record = as_path(where) if name is None else _record(as_path(where), name)
    if not stored_file(record).is_file():
        cause = "a run's folder needs a `cell_id` too" if record.is_dir() else "no such file"
        raise InputError(f"{record}: {cause}")
    line = next(islice(raw_lines(record), turn - 1, None), None) if turn > 0 else None
    if line is None:
        cause = "it ends before that" if turn > 0 else "the first is 1"
        raise InputError(f"{record}: it has no turn {turn}; {cause}")
    try:
        obs = msgspec.json.decode(line, type=_Line).obs
        return np.array(obs.spatial, dtype=np.float32).reshape(obs.spatial_shape)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{record}, line {turn}: damaged: {error}") from None


def _record(folder: Path, name: str) -> Path:
    run = read_run(folder)
    cells = {cell_id(cell): cell for cell in run.cells()}
    if name not in cells:
        raise unknown(f"cell of {run.label}", name, cells)
    record = folder / run.record_name(cells[name])
    if not holds(record, run.header(cells[name])):
        raise InputError(f"{record}: unfinished or stale; to read it anyway, give the file's path")
    return record
