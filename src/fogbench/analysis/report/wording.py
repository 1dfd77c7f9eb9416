"""How figures and names are written, so that a table and a drawing always agree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from os.path import commonprefix
from urllib.parse import quote

from fogbench.amounts import UNKNOWN, dollars
from fogbench.analysis.summary_schema import (
    Cost,
    Counts,
    DeciderResult,
    Gap,
    Pairing,
    Player,
    Rating,
    Spent,
    Summary,
)

MISSING = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
SHARES = ("empty", "cut_off", "malformed", "repaired", "passive", "shortened", "waited")
FLAGS = {"all_win": "all win", "all_lose": "all lose", None: ""}
BASELINE = "baseline"
OUTSIDE = {"human": "person", "mcp": "MCP client"}

Format = Callable[[float], str]


def percent(share: float) -> str:
    """A share as a percentage. Only a true 0 or 1 is written as 0% or 100%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def points(difference: float) -> str:
    return _signed(100 * difference, 1)


def decimal(value: float) -> str:
    return f"{value:.3f}"


def signed_decimal(difference: float) -> str:
    return _signed(difference, 3)


def tenths(value: float) -> str:
    return f"{value:,.1f}"


def count(number: int | None) -> str:
    return UNKNOWN if number is None else f"{number:,}"


def cost_per_cell(cost: Cost) -> str:
    return dollars(cost.usd_per_cell, floor=cost.incomplete)


def total(usd: float | None, parts: Sequence[Cost | Spent]) -> str:
    """The total cost in words. If it is unknown, the parts that are known are still a floor."""
    if usd is None:
        return dollars(sum(part.usd or 0 for part in parts), floor=True)
    return dollars(usd, floor=any(part.incomplete for part in parts))


def record(row: Counts | Rating | Pairing, prefix: str = "") -> str:
    """Wins, losses and draws. `prefix` picks those of one seat."""
    return MISSING.join(str(getattr(row, prefix + each)) for each in ("wins", "losses", "draws"))


def kind(row: Player | Gap | DeciderResult) -> str:
    """What a player is, if it is no model."""
    return BASELINE if row.baseline else OUTSIDE.get(getattr(row, "outside", ""), "")


def elo(rating: float) -> str:
    return str(round(rating)).replace("-", MINUS)


def scale_note(ratings: Sequence[Rating]) -> str:
    """What the ratings are measured from."""
    anchors = [f"{one.model} ({elo(one.anchor)})" for one in ratings if one.anchor is not None]
    free = sorted({one.group for one in ratings if not one.anchored})
    unanchored = (
        "unanchored: with no commander, their mean is 1000, and they compare with no others."
    )
    if not anchors:
        return f"The ratings are {unanchored}"
    others = "".join(f" Those of group {group} are {unanchored}" for group in free)
    fitted = " Their own ratings are fitted too, and keep that mean." * (len(anchors) > 1)
    return f"The scale is anchored to {', '.join(anchors)}.{fitted}{others}"


def words(key: str) -> str:
    return key.replace("_", " ")


def clipped(name: str, length: int = 46) -> str:
    """A shortened name, with a hint of the maker and the end, where versions and sizes are."""
    head = length // 5
    return name if len(name) <= length else f"{name[:head]}…{name[head + 1 - length :]}"


def short_names(names: Iterable[str]) -> dict[str, str]:
    """A label for each name. Those that would be clipped alike show where they differ."""
    alike = defaultdict(list)
    for name in dict.fromkeys(names):
        alike[clipped(name)].append(name)
    labels = {}
    for label, group in alike.items():
        start = max(len(commonprefix(group)) - 8, 9)  # noqa: RUF071 - names, not paths
        parts = [f"{name[:9]}…{name[start : start + 22]}…{name[-10:]}" for name in group]
        for number, (name, part) in enumerate(zip(group, parts, strict=True), 1):
            labels[name] = part + f" #{number}" * (parts.count(part) > 1) if group[1:] else label
    return labels


def viewer_link(**filters: str) -> str:
    """The viewer's address for a `cell`, or for the games of a `model`, `pack` or `outcome`."""
    return "./index.html#" + "&".join(f"{key}={quote(text, '')}" for key, text in filters.items())


def price(cost: Cost) -> str:
    """Dollars for a million tokens in and out."""
    return f"${cost.price.input:g} in, ${cost.price.output:g} out" if cost.price else UNKNOWN


def printable(text: str) -> str:
    """The text without control characters, which XML forbids and which end a LaTeX comment."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _signed(value: float, places: int) -> str:
    size = f"{abs(value):.{places}f}"
    return size if not float(size) else ("+" if value > 0 else MINUS) + size


def partial_note(summary: Summary) -> str:
    """What marks each figure and table of an unfinished run; else nothing."""
    done = f"{summary.complete:,} of {summary.total_planned:,} cells"
    return f"PARTIAL RUN: {done if summary.total_planned else 'not final'}" * summary.partial
