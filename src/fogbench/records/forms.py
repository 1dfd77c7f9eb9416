"""The two forms of a finished record on disk: plain, and compressed under its name plus `.zst`.

All other code knows a record by its plain name, and asks here which file holds it.
"""

from pathlib import Path

from fogbench.records.compressed import Damaged, open_lines

SUFFIX = ".zst"


def form_names(name: str) -> tuple[str, str]:
    """The plain name and the compressed one, given either."""
    plain = name.removesuffix(SUFFIX)
    return plain, plain + SUFFIX


def plain_name(name: str) -> str:
    return form_names(name)[0]


def compressed_of(record: Path) -> Path:
    return record.with_name(form_names(record.name)[1])


def is_compressed(file: Path) -> bool:
    return file.suffix == SUFFIX


def is_stored(record: Path) -> bool:
    """Whether it is there in either form."""
    return record.exists() or compressed_of(record).exists()


def stored_file(record: Path) -> Path:
    """The file that holds the record, or else its own path.

    A conversion that is killed leaves both forms, and so does `zstd -d`. The compressed one then
    counts as it has a checksum and the minimaps, unless it is damaged or is a link, which
    could lead the viewer out of the run.
    """
    compressed = compressed_of(record)
    if compressed == record or not compressed.is_file():
        return record
    if record.exists() and (compressed.is_symlink() or not is_sound(compressed)):
        return record
    return compressed


def stored_name(folder: Path, name: str) -> str:
    """As `stored_file`, for a name within a folder."""
    return form_names(name)[is_compressed(stored_file(folder / name))]


def is_sound(compressed: Path) -> bool:
    """Whether the compressed file is there, and passes its checksum."""
    try:
        open_lines(compressed.read_bytes()).close()
    except (Damaged, FileNotFoundError):
        return False
    return True


def move_record(record: Path, to: Path) -> None:
    """Move whichever forms there are, each to the same form of `to`."""
    for old, new in ((record, to), (compressed_of(record), compressed_of(to))):
        if old.exists():
            old.replace(new)
