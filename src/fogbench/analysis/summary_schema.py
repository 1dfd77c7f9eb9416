"""`_summary.json`, which every table and figure is made from. docs/results.md explains it.

None always means unknown. A field marked `varies` differs between two builds of the same work.
"""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from fogbench.models.endpoint import Endpoint, Price, Sampling
from fogbench.packs.level import Skipped
from fogbench.records.files import FORMAT_VERSION

Interval = tuple[float, float]  # 95%


class Shares(Struct, frozen=True):
    """From 0 to 1: up to `stranded`, of the turns in which it was asked; then of all its own."""

    empty: float
    cut_off: float
    malformed: float
    repaired: float
    recovered: float
    stranded: float
    passive: float
    shortened: float = 0.0
    waited: float = 0.0


class Player(Struct, frozen=True, kw_only=True):
    """Whom a row is about."""

    model: str
    baseline: bool
    outside: str | None = None  # `human` or `mcp`, for one who brings its own moves


def who(endpoint: Endpoint) -> dict[str, Any]:
    """The fields of a `Player`."""
    outside = endpoint.kind if endpoint.is_outside else None
    return {"model": endpoint.name, "baseline": endpoint.is_baseline, "outside": outside}


class Counts(Player, frozen=True, kw_only=True):
    """Some of one player's cells, and its turns in those that finished."""

    cells: int  # finished
    failed: int  # in no other figure
    unplayed: int = 0  # not begun, or stopped by the spend cap; in no other figure
    refused: int = 0  # by a content filter; in no other figure
    packs: int  # with 1, the intervals speak of that pack alone
    wins: int
    losses: int
    draws: int
    turns: int = 0
    shares: Shares | None = None

    @property
    def planned(self) -> int:
        return self.cells + self.failed + self.unplayed + self.refused


class Scores(Counts, frozen=True, kw_only=True):
    """The cells that one player played alone, or some of them. With none, every figure is None."""

    win_rate: float | None = None
    win_rate_ci: Interval | None = None
    score: float | None = None
    score_ci: Interval | None = None
    progress: float | None = None  # the mean; format 1 recorded none


class Slice(Scores, frozen=True, kw_only=True):
    group: str  # the level, family, pack or fog mode


class Rating(Player, frozen=True, kw_only=True):
    """One player's strength on the Elo scale, from its finished matches against others."""

    rating: float
    rating_ci: Interval
    games: int
    wins: int
    draws: int
    losses: int
    anchor: float | None  # a commander's fixed rating
    anchored: bool  # whether its group has a commander; if not, the group's mean is 1000
    group: int  # from 1; no chain of matches connects two groups


class Pairing(Struct, frozen=True, kw_only=True):
    """Two players' finished matches, as they went for `model`. In self-play, it has seat 1."""

    model: str
    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    seat1_wins: int
    seat1_draws: int
    seat1_losses: int
    seat2_wins: int
    seat2_draws: int
    seat2_losses: int


class Cause(Player, frozen=True, kw_only=True):
    """The games that one model lost, or drew, for one reason: alone or in matches."""

    outcome: str
    cause: str
    cells: int
    by_pack: dict[str, list[str]]  # their cell ids


class PassRate(Player, frozen=True, kw_only=True):
    """Only for a run with several repeats, or several seeds."""

    over: Literal["repeats", "seeds"]
    k: int
    tasks: int  # those with at least k finished tries
    pass_at_k: float  # at least one of k tries wins
    pass_at_k_ci: Interval
    pass_hat_k: float  # all k win
    pass_hat_k_ci: Interval


class Height(Player, frozen=True, kw_only=True):
    """The rung at which a model's chance of winning falls to a half, from 0.5 to 8.5."""

    pack: str  # or `overall`, for the mean of the ladders
    cells: int
    height: float
    height_ci: Interval


class Difference(Struct, frozen=True, kw_only=True):
    """`first` minus `second`, over the pairs of cells of which both finished."""

    first: str
    second: str
    pairs: int
    packs: int
    win_rate: float
    win_rate_ci: Interval
    score: float
    score_ci: Interval


class Gap(Difference, frozen=True, kw_only=True):
    """One model under two fog modes, which are `first` and `second`."""

    model: str
    baseline: bool
    outside: str | None = None


class HandoffGap(Gap, frozen=True, kw_only=True):
    """Two entries that differ only in that `second`, which is `model`, is handed its games."""

    handoff: str  # PLAYER:TURNS


class Party(Player, frozen=True, kw_only=True):
    """A model as a player, or as a decider."""

    role: Literal["player", "decider"]


def party(endpoint: Endpoint, *, player: bool) -> dict[str, Any]:
    """The fields of a `Party`."""
    return who(endpoint) | {"role": "player" if player else "decider"}


class Cost(Party, frozen=True, kw_only=True):
    """A model's finished cells, or a decider's finished tasks, at today's prices."""

    calls: int  # 0 for a baseline
    unknown_usage: int  # calls that the tokens and `usd` leave out
    tokens_in: int | None  # None if no call reported its usage
    tokens_out: int | None
    tokens_cached: int | None
    price: Price | None
    usd: float | None
    usd_per_cell: float | None  # None for a decider
    usd_per_cell_alone: float | None = None  # only if it played both alone and in matches
    incomplete: bool  # show as "cost incomplete": some usage is unknown, so `usd` is a floor
    estimated_tokens_in: int | None  # varies: from the first estimate that lists it
    estimated_tokens_out: int | None  # varies
    estimated_usd: float | None  # varies


class Spent(Struct, frozen=True, kw_only=True):
    """A model's or decider's part of the ledger, with lost calls and unfinished cells. Varies."""

    model: str
    calls: int
    lost_calls: int  # not answered, but perhaps billed
    usd: float | None  # at the prices of the day
    incomplete: bool


class Spending(Struct, frozen=True, kw_only=True):
    usd: float | None  # the sum of `costs`; None if any is unknown
    incomplete: bool
    unknown: list[str] = []  # those whose cost is unknown
    estimated_usd: float | None  # varies
    ledger_usd: float | None  # varies; with any model since dropped from the run
    ledger: list[Spent]  # a row for each model and decider but the baselines; its figures vary


class PackResult(Struct, frozen=True, kw_only=True):
    pack: str
    title: str
    family: str
    capability: str
    cells: int  # finished
    seeds: int
    layouts: dict[str, int]  # by level: distinct starting positions among the finished cells
    flag: Literal["all_win", "all_lose"] | None  # among the models, or baselines if that is all


class Method(Party, frozen=True, kw_only=True):
    """How one model or decider was asked."""

    provider: str
    requested_model: str
    served_models: list[str]  # the ids that the server reported
    served_changed: bool
    hosts: list[str] = []  # those that a router named
    hosts_mixed: bool = False  # within one score
    replayed: int = 0  # its cells, or tasks, that were played more than once
    sampling: Sampling
    protocol: str | None = None
    reasoning_effort: str | None = None
    service_tier: str | None = None
    identity: str | None = None
    agent: str | None = None  # this and the next five are None for a baseline or a decider
    system_prompt_sha256: str | None = None  # None if the prompt is fogbench's own
    system_prompt: str | None = None  # the template's text
    window: int | None = None  # None for the whole history
    images: str | None = None
    wait: bool | None = None
    agent_source: str | None = None  # a digest of a user's agent's code
    handoff: str | None = None  # PLAYER:TURNS
    handoff_source: str | None = None  # as `agent_source`, for the opening player
    started: str | None  # varies; ISO 8601, UTC
    finished: str | None  # varies


class Design(Struct, frozen=True, kw_only=True):
    levels: list[str]
    seeds: list[int]
    fog_modes: list[str]
    repeats: int
    cells_alone: int | None = None  # that the run has for a player, if one is from outside
    closed_loop: bool = True
    fogbench_versions: list[str]  # every one that built the run
    started: str | None  # varies; of the earliest finished work
    finished: str | None  # varies


class DeciderResult(Struct, frozen=True, kw_only=True):
    """A decider's score and play. Its tokens and cost are in `costs`."""

    decider: str
    baseline: bool
    score: dict[str, Any] | None  # its score.json; None until that is finished
    play: dict[str, Any] | None  # its play.json
    score_refused_calls: int = 0  # by a content filter
    play_refused_calls: int = 0


class CellResult(Struct, frozen=True, kw_only=True):
    cell_id: str
    log_path: str
    jsonl_path: str
    rc: int
    complete: bool
    elapsed_s: float | None  # varies
    error: str | UnsetType = UNSET
    refused: bool | UnsetType = UNSET  # true, if it is there
    unplayed: bool | UnsetType = UNSET  # likewise
    outcome: str | UnsetType = UNSET
    score: float | UnsetType = UNSET
    sha256: str | UnsetType = UNSET  # varies


class Summary(Struct, frozen=True, kw_only=True):
    """All the results of a run. Lists are in the run's order, never ranked."""

    format_version: int = FORMAT_VERSION
    label: str
    combines: list[str] = []  # the labels of the runs, if it is of several
    partial: bool
    at_cap: bool = False  # the spend cap stopped it
    made_from: str  # varies
    run_sha256: str  # varies
    engine: str
    engine_version: str | None
    total_planned: int
    complete: int
    failed: int
    unplayed: int = 0
    refused: int = 0  # cells; they do not make a run partial
    replayed: int = 0  # cells that were played more than once
    replayed_tasks: int = 0  # the same, of deciders' tasks
    warnings: list[str] = []  # what to know before trusting a score
    ran: int  # varies
    resumed: int  # varies
    elapsed_seconds: float  # varies
    skipped: list[Skipped]
    design: Design
    methods: list[Method]
    models: list[Scores]  # of play alone, like every win rate, score, difference and height
    in_matches: list[Counts] = []  # each player's cells in matches; self-play has two
    ratings: list[Rating] = []
    pairings: list[Pairing] = []  # each pair that finished a match, once
    causes: list[Cause] = []  # each model's commonest first
    by_level: list[Slice]
    by_family: list[Slice]
    by_pack: list[Slice]
    by_fog_mode: list[Slice]
    packs: list[PackResult]
    pass_rates: list[PassRate]
    ladders: list[Height] = []
    differences: list[Difference]  # each pair of models, once
    modality_gaps: list[Gap]  # structured - image, and structured-clear - image-clear
    fog_penalties: list[Gap]  # clear - fogged, for each channel that has both
    handoff_gaps: list[HandoffGap] = []  # playing it all - taking over
    costs: list[Cost]
    spending: Spending
    deciders: list[DeciderResult]
    results: list[CellResult]

    def players(self) -> list[Method]:
        return [method for method in self.methods if method.role == "player"]

    def scored_deciders(self) -> list[tuple[DeciderResult, dict[str, Any]]]:
        """Those with at least one answer that no content filter refused."""
        return [(each, each.score) for each in self.deciders if each.score and each.score["skills"]]
