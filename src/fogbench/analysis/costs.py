"""What a run used and cost, beside what was expected and what the ledger holds."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import convert

from fogbench.analysis.invocations import Expected, Invocation
from fogbench.analysis.summary_schema import Cost, Spending, Spent, party
from fogbench.models.endpoint import Endpoint, Usage
from fogbench.models.ledger import Spend, spend
from fogbench.records.history import fullest_ledger
from fogbench.records.run import Run
from fogbench.records.stats import Stats, TaskStats

DECIMALS = 8


class Use(NamedTuple):
    calls: int = 0
    unknown_usage: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    tokens_cached: int = 0
    usd: float = 0  # of the calls whose cost is known
    unpriced: int = 0  # not 0 if some tokens have neither a price nor a reported cost

    def known(self, endpoint: Endpoint) -> tuple[int | None, int | None, int | None, float | None]:
        """Tokens in, out and cached, and their cost. Where no call said, they are not zero."""
        if endpoint.is_outside or (self.calls and self.calls == self.unknown_usage):
            return None, None, None, None
        unknown = not (endpoint.price or self.usd) and (self.unpriced or not self.calls)
        usd = None if unknown else round(self.usd, DECIMALS)
        return self.tokens_in, self.tokens_out, self.tokens_cached, usd


def use_of(stats: Stats | TaskStats, endpoint: Endpoint) -> Use:
    if not endpoint.calls_model:
        return Use()
    if isinstance(stats, TaskStats):
        use = Use(*(stats.totals[name] for name in Use._fields[:5]))
        usages = convert(stats.totals.get("usage", []), list[Usage])
    else:
        tokens = (stats.tokens_in, stats.tokens_out, stats.tokens_cached)
        use, usages = Use(stats.calls, stats.tally.unknown_usage, *tokens), stats.usage
    usages = usages or [Usage(use.tokens_in, use.tokens_out, use.tokens_cached)]  # format 1
    costs = [usage.cost(endpoint.price) for usage in usages if usage != Usage(calls=usage.calls)]
    return use._replace(usd=sum(filter(None, costs)), unpriced=costs.count(None))


def cost_of(
    endpoint: Endpoint,
    finished: list[Stats | TaskStats],
    invocations: list[Invocation],
    *,
    player: bool,
) -> Cost:
    use = _use_in(finished, endpoint)
    tokens_in, tokens_out, tokens_cached, usd = use.known(endpoint)
    estimates = [] if endpoint.is_outside else invocations
    expected = _first_estimate(endpoint.name, estimates, player=player)
    alone = [stats for stats in finished if isinstance(stats, Stats) and not stats.cell.seat]
    mixed = 0 < len(alone) < len(finished)
    return Cost(
        **party(endpoint, player=player),
        calls=use.calls,
        unknown_usage=use.unknown_usage,
        tokens_in=tokens_in,
        tokens_out=tokens_out,
        tokens_cached=tokens_cached,
        price=endpoint.price,
        usd=usd,
        usd_per_cell=_per_cell(usd, len(finished)) if player else None,
        usd_per_cell_alone=_per_cell(_use_in(alone, endpoint).known(endpoint)[-1], len(alone))
        if mixed
        else None,
        incomplete=use.unknown_usage > 0 or bool(usd and use.unpriced),
        estimated_tokens_in=sum(row.est_tokens_in for row in expected) if expected else None,
        estimated_tokens_out=sum(row.est_tokens_out for row in expected) if expected else None,
        estimated_usd=_total(row.est_usd for row in expected) if expected else None,
    )


def _use_in(finished: Iterable[Stats | TaskStats], endpoint: Endpoint) -> Use:
    return Use(*map(sum, zip(*(use_of(stats, endpoint) for stats in finished), strict=True)))


def _per_cell(usd: float | None, cells: int) -> float | None:
    return round(usd / cells, DECIMALS) if cells and usd is not None else None


def _first_estimate(model: str, invocations: list[Invocation], *, player: bool) -> list[Expected]:
    """Later ones cover only what was left to do."""
    for invocation in invocations:
        estimate = invocation.cost_estimate
        rows = estimate.per_model if player else estimate.per_task
        if own := [row for row in rows if row.model == model]:
            return own
    return []


def spending(folder: Path, run: Run, costs: list[Cost]) -> Spending:
    ledger = spend(fullest_ledger(folder).parent)
    paying = dict.fromkeys(each.name for each in run.endpoints() if each.calls_model)
    outside = [cost.usd for cost in costs if cost.outside]  # who pay where no ledger sees it
    return Spending(
        usd=_total(cost.usd for cost in costs),
        incomplete=any(cost.incomplete for cost in costs),
        unknown=list(dict.fromkeys(cost.model for cost in costs if cost.usd is None)),
        estimated_usd=_total(cost.estimated_usd for cost in costs),
        ledger_usd=_total([*outside, *(_spent(model, own).usd for model, own in ledger.items())]),
        ledger=[_spent(model, ledger.get(model, Spend())) for model in paying],
    )


def _spent(model: str, own: Spend) -> Spent:
    unknown = 0 < own.unknown_usd == own.calls + own.failed_calls
    return Spent(
        model=model,
        calls=own.calls,
        lost_calls=own.failed_calls,
        usd=None if unknown else round(own.usd, DECIMALS),
        incomplete=own.unknown_usd > 0,
    )


def _total(amounts: Iterable[float | None]) -> float | None:
    every = list(amounts)
    return None if None in every else round(sum(filter(None, every), 0.0), DECIMALS)
