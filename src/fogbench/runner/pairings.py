"""Who meets whom in a run's matches."""

from collections.abc import Collection
from typing import NamedTuple

from fogbench.errors import InputError
from fogbench.models.endpoint import PLAYERS, Endpoint
from fogbench.packs.level import Level, Skipped
from fogbench.packs.selection import Selection
from fogbench.runner.roster import ALL, BUILTIN
from fogbench.runner.settings import RunConfig

REFERENCE, COMMANDER = "builtin/reference", "builtin/commander-"
OPPONENTS = [name for each in PLAYERS if (name := BUILTIN + each) != REFERENCE]  # built in
USUAL_OPPONENT = f"{COMMANDER}1"


class Seating(NamedTuple):
    players: dict[str, Endpoint]  # the models, then any who are only opponents
    selection: Selection
    pairings: list[tuple[str, str]]
    only_in_matches: list[str]


class _Obstacle(NamedTuple):
    """Why the matches that one setting asks for cannot be played with what another says."""

    asking: str
    blocking: str
    cause: str


def seat_players(
    request: RunConfig,
    models: dict[str, Endpoint],
    opponents: dict[str, Endpoint],
    selection: Selection,
) -> Seating:
    """A run's players and matches. A flag that rules out the matches of a run's file drops them."""
    if REFERENCE in opponents:
        raise request.fault("opponents", f"{REFERENCE} plays a pack's solution, and takes no seat")
    pairs, levels = _pairings(request, models, opponents), [level for _, level in selection.levels]
    if obstacle := _obstacle(request, levels, bool(pairs)):
        if request.precedence(obstacle.blocking) <= request.precedence(obstacle.asking):
            raise request.fault(obstacle.asking, obstacle.cause)
        return _without_matches(models, selection, obstacle.cause)
    players = models | opponents
    absent = [name for name in players if name not in models or name.startswith(COMMANDER)]
    alone = [level for level in levels if not level.has_two_seats]
    if pairs and alone and len(absent) == len(players):
        cause = "with `opponents`, commanders play only matches; leave out the other packs"
        raise request.fault("packs", cause)
    if pairs and not alone and REFERENCE in models:
        raise request.fault("models", f"{REFERENCE} plays a pack's solution, and takes no seat")
    return Seating(players, selection, pairs, absent if pairs else [])


def _pairings(
    request: RunConfig, models: Collection[str], opponents: Collection[str]
) -> list[tuple[str, str]]:
    """Each model with each opponent, from both seats. Only a named opponent may meet itself."""
    seated = [name for name in models if name != REFERENCE]
    pairs = [(model, opponent) for model in seated for opponent in opponents]
    if ALL in map(str.lower, request.settings.opponents):
        pairs += [(model, other) for model in seated for other in seated if other != model]
    return list(dict.fromkeys(seats for pair in pairs for seats in (pair, pair[::-1])))


def _obstacle(request: RunConfig, levels: Collection[Level], has_pairs: bool) -> _Obstacle | None:
    if not request.settings.opponents:
        arena = next((level.pack_id for level in levels if level.is_match), None)
        cause = f"{arena} is for two players; set `opponents`, such as {USUAL_OPPONENT} or `all`"
        return _Obstacle("packs", "opponents", cause) if arena else None
    if not has_pairs:
        cause = f"there is nobody to pair; add a second model, or name {USUAL_OPPONENT}"
        return _Obstacle("opponents", "models", cause)
    if not any(level.has_two_seats for level in levels):
        latest = max(("packs", "exclude", "levels"), key=request.precedence)
        return _Obstacle("opponents", latest, "no pack is for two players; add `arenas` to `packs`")
    if request.settings.engine != "embedded":
        return _Obstacle("opponents", "engine", "matches are played only on the `embedded` engine")
    return None


def _without_matches(models: dict[str, Endpoint], selection: Selection, cause: str) -> Seating:
    """The run less its arenas, and less the commanders that were there for them."""
    kept = [(pack, level) for pack, level in selection.levels if not level.is_match]
    if models and not kept:
        raise InputError(cause)
    arenas = [Skipped(pack.id, None, cause) for pack, level in selection.levels if level.is_match]
    players = {name: each for name, each in models.items() if not name.startswith(COMMANDER)}
    rest = Selection(kept, selection.skipped + arenas, selection.warnings)
    return Seating(players or models, rest, [], [])
