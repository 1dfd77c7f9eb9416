"""What to know before trusting a score, worded once for the summary, report and terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from fogbench.amounts import counted
from fogbench.analysis.summary_schema import Counts, DeciderResult, Method, Rating, Scores
from fogbench.models.faults import Cause
from fogbench.records.stats import Failure, Outcomes, Stats


def stops(outcomes: Outcomes) -> Iterator[str]:
    """A line for each model that was stopped because its scores would not have been its own."""
    errors = {(w.model, each.error) for w, each in outcomes.items() if isinstance(each, Failure)}
    for cause in (Cause.PROMPT_CUT, Cause.MOSTLY_CUT_OFF):
        for model, error in sorted(errors):
            if error.startswith(f"{model}: {cause}"):
                yield f"{model} was stopped{error.removeprefix(model)}"


def part_played(models: list[Scores], cells_alone: int | None) -> Iterator[str]:
    """A line if an outside player's figures are not of the whole run."""
    whole = cells_alone or 0
    if few := [
        f"{m.model} has played {m.cells:,}" for m in models if m.outside and m.cells < whole
    ]:
        yield (
            f"Of the run's {counted(whole, 'cell')} without an opponent, {', '.join(few)}. "
            "A win rate or score is of those cells only."
            + " The paired differences compare players on the cells that they share."
            * (len(models) > 1)
        )


def unconnected(ratings: list[Rating]) -> Iterator[str]:
    """A line if the ratings are of several groups."""
    groups = defaultdict(list)
    for one in sorted(ratings, key=lambda one: one.group):
        groups[one.group].append(one.model)
    if len(groups) > 1:
        named = "; ".join(f"({number}) {', '.join(names)}" for number, names in groups.items())
        comparable = len({one.group for one in ratings if one.anchored}) > 1
        yield f"No chain of matches connects these groups of players: {named}. " + (
            "Ratings compare across groups only where both have a commander to anchor them."
            if comparable
            else "Ratings of different groups cannot be compared."
        )


def warnings_of(
    counts: list[Counts],
    deciders: list[DeciderResult],
    methods: list[Method],
    cells: list[Stats],
    outcomes: Outcomes,
) -> list[str]:
    shortened: Counter[str] = Counter()  # a share could round a rare overflow away
    for stats in cells:
        shortened[stats.cell.model] += stats.tally.shortened
    unscored = defaultdict(list)
    for work, each in outcomes.items():
        if isinstance(each, Failure) and each.refused and each.error.startswith("unscored"):
            unscored[work.model].append(each.error)
    rows = defaultdict(list)  # of its play alone, and of its matches
    for row in counts:
        rows[row.model].append(row)
    return [
        *(line for m, own in rows.items() for line in _of_model(own, shortened[m], unscored[m])),
        *(line for decider in deciders for line in _of_decider(decider)),
        *(line for method in methods for line in _of_method(method)),
    ]


def _of_model(rows: list[Counts], shortened: int, unscored: list[str]) -> Iterator[str]:
    model, turns = rows[0].model, sum(row.turns for row in rows)
    if refused := sum(row.refused for row in rows) - len(unscored):
        planned = counted(sum(row.planned for row in rows), "cell")
        yield (
            f"{model}: a content filter refused {refused:,} of {planned}. "
            "A refused cell is in no score, and is no loss."
        )
    for why, count in Counter(error.partition(": ")[2] for error in unscored).items():
        yield f"{model}: {counted(count, 'cell')} left unscored, as {why}."
    if shortened:
        yield (
            f"{model}: the context overflowed, so it played {shortened:,} of "
            f"{counted(turns, 'turn')} with a shortened history."
        )


def _of_decider(decider: DeciderResult) -> Iterator[str]:
    for task, calls in (
        ("JevSpatial answers", decider.score_refused_calls),
        ("closed-loop play", decider.play_refused_calls),
    ):
        if calls:
            refused = counted(calls, "call")
            yield f"{decider.decider}: a content filter refused {refused} of its {task}."


def _of_method(method: Method) -> Iterator[str]:
    name = method.model + " (decider)" * (method.role == "decider")
    if method.served_changed:
        yield f"{name}: the served model changed; see the report's methods."
    if method.hosts_mixed:
        hosts = ", ".join(method.hosts)
        yield f"{name}: its score mixes hosts ({hosts}), which may serve the model differently."
