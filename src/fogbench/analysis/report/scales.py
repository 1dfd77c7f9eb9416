"""From values to places and colours: what the figures share."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from fogbench.analysis.report.wording import MINUS

LETTER = 6.9  # the mean width of a 12 px letter in the widest of the usual sans-serif fonts
BLUES = ((244, 248, 252), (148, 194, 225), (8, 69, 140))  # lightness alone carries the value


class Scale(NamedTuple):
    """An axis from its first tick to its last."""

    ticks: dict[float, str]
    logarithmic: bool = False

    def at(self, value: float, length: float) -> float:
        stretch = math.log10 if self.logarithmic else float
        low, high = stretch(min(self.ticks)), stretch(max(self.ticks))
        return length * min(max((stretch(value) - low) / (high - low), 0), 1)


PERCENT = Scale({0: "0", 0.25: "", 0.5: "50", 0.75: "", 1: "100%"})


def linear(values: Iterable[float], factor: float = 1, prefix: str = "", steps: int = 4) -> Scale:
    """Round ticks that span 0 and the values. Their labels are multiplied by `factor`."""
    return spanning([0, *values], factor, prefix, steps)


def spanning(values: Sequence[float], factor: float = 1, prefix: str = "", steps: int = 4) -> Scale:
    """As `linear`, for a quantity whose 0 means nothing."""
    low, high = min(values), max(values)
    if low == high:
        high += 1
    least = (high - low) / steps
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * size for size in (1, 2, 2.5, 5, 10) if power * size >= least)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Scale({tick: prefix + f"{tick * factor:,g}".replace("-", MINUS) for tick in ticks})


def money(values: Sequence[float]) -> Scale:
    """A scale of costs: logarithmic if they span a factor of ten and nothing is free."""
    if not 0 < 10 * min(values) < max(values):
        return linear(values, prefix="$")
    powers = range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)
    return Scale({10.0**n: f"${10.0**n:,.{max(-n, 0)}f}" for n in powers}, logarithmic=True)


def shade(share: float) -> str:
    upper = share > 0.5
    part = 2 * share - upper
    channels = zip(BLUES[upper], BLUES[upper + 1], strict=True)
    return "#" + "".join(f"{round(start + (end - start) * part):02x}" for start, end in channels)


def text_width(texts: Iterable[str]) -> float:
    return LETTER * max(map(_letters, texts), default=0)


def _letters(text: str) -> int:
    """Its width in Latin letters, of which a Chinese character takes two."""
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def dodged(points: Iterable[tuple[float, float]], gap: float, end: float) -> list[float]:
    """An x for each point, moved towards the middle of 0 to `end` until it covers no other."""
    placed: list[tuple[float, float]] = []
    for x, y in points:
        step = gap if x < end / 2 else -gap
        while any(math.dist((x, y), other) < gap - 1 for other in placed):
            x += step
        placed.append((x, y))
    return [x for x, _ in placed]


def spread(places: Sequence[float], gap: float, end: float) -> list[float]:
    """Moves rising `places` until they are `gap` apart and none is past `end`."""
    moved: list[float] = []
    for place in places:
        moved.append(max(place, moved[-1] + gap) if moved else place)
    return [min(place, end - gap * (len(moved) - 1 - index)) for index, place in enumerate(moved)]
