"""Who meets whom in a run's matches."""

from collections.abc import Collection, Mapping

from fogbench.models.endpoint import PLAYERS, Endpoint
from fogbench.packs.level import Level
from fogbench.runner.roster import ALL, BUILTIN
from fogbench.runner.settings import RunConfig

REFERENCE, COMMANDER = "builtin/reference", "builtin/commander-"
OPPONENTS = [name for each in PLAYERS if (name := BUILTIN + each) != REFERENCE]  # built in
USUAL_OPPONENT = f"{COMMANDER}1"


def pairings(
    request: RunConfig, models: Collection[str], opponents: Collection[str]
) -> list[tuple[str, str]]:
    """Each model with each opponent, from both seats. Only a named opponent may meet itself."""
    if REFERENCE in opponents:
        raise request.fault("opponents", f"{REFERENCE} plays a pack's solution, and takes no seat")
    seated = [name for name in models if name != REFERENCE]
    pairs = [(model, opponent) for model in seated for opponent in opponents]
    if ALL in map(str.lower, request.settings.opponents):
        pairs += [(model, other) for model in seated for other in seated if other != model]
    if request.settings.opponents and not pairs:
        raise request.fault(
            "opponents", f"there is nobody to pair; add a second model, or name {USUAL_OPPONENT}"
        )
    return list(dict.fromkeys(seats for pair in pairs for seats in (pair, pair[::-1])))


def only_in_matches(players: Mapping[str, Endpoint], models: Collection[str]) -> list[str]:
    """In a run with matches, the commanders and those who are only opponents."""
    return [name for name in players if name not in models or name.startswith(COMMANDER)]


def check_levels(request: RunConfig, models: Collection[str], levels: Collection[Level]) -> None:
    """Refuse matches that lack players, a map or the engine that they need."""
    settings, two_seats = request.settings, [level.has_two_seats for level in levels]
    if not settings.opponents:
        for level in (level for level in levels if level.is_match):
            cure = f"set `opponents`, such as {USUAL_OPPONENT} or `all`"
            raise request.fault("packs", f"{level.pack_id} is for two players; {cure}")
    elif not any(two_seats):
        raise request.fault("opponents", "no pack is for two players; add `arenas` to `packs`")
    elif settings.engine != "embedded":
        raise request.fault("engine", "matches are played only on the `embedded` engine")
    elif REFERENCE in models and all(two_seats):
        raise request.fault("models", f"{REFERENCE} plays a pack's solution, and takes no seat")
    elif not all(two_seats) and all(name.startswith(COMMANDER) for name in models):
        raise request.fault(
            "packs", "with `opponents`, commanders play only matches; leave out the other packs"
        )
