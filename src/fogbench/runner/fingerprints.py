"""What shapes each piece of paid work. Anything left out of here can change at no cost."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from fogbench.agents.baselines.version import OPPONENTS_VERSION
from fogbench.engine.engines import engine_version
from fogbench.env.prompt_digest import prompt_digest
from fogbench.errors import InputError
from fogbench.jevspatial.play import PLAY_VERSION
from fogbench.jevspatial.prompts import prompt_digest as decider_prompt_digest
from fogbench.models.endpoint import Endpoint
from fogbench.packs.level import Level
from fogbench.records.cell import Cell, Fingerprint, Work
from fogbench.records.files import digest
from fogbench.records.run import Run
from fogbench.runner.project import PACKAGE
from fogbench.userfiles.package_files import own_files


def cell_fingerprints(
    models: dict[str, Endpoint], levels: dict[str, Level], engine: str
) -> dict[str, dict[str, Fingerprint]]:
    prompt, rules = prompt_digest(), f"{engine} {engine_version(engine)}"
    tasks = {scenario: level.digest()[:16] for scenario, level in levels.items()}

    def of(model: Endpoint) -> dict[str, Fingerprint]:
        who, sampling = digest(*_server(model)), digest(model.sampling)
        agent = digest(replace(model.agent, name=""))
        return {
            scenario: Fingerprint(
                tasks[scenario],
                prompt,
                builtin_digest(model, level) if model.is_baseline else who,
                sampling,
                rules,
                agent,
            )
            for scenario, level in levels.items()
        }

    return {name: of(model) for name, model in models.items()}


def task_fingerprints(decider: Endpoint, asked: str) -> dict[str, Fingerprint]:
    """A decider's readout takes no sampling settings but `extra_body`."""
    who = digest(decider.kind, *_server(decider))
    how = (decider_prompt_digest(decider), who, digest(decider.sampling.extra_body))
    return {
        "answers": Fingerprint(asked, *how, "jevspatial"),
        "play": Fingerprint("closed loop", *how, f"jevspatial {PLAY_VERSION}"),
    }


def changed_rules(run: Run, works: Iterable[Work]) -> list[str]:
    """How this fogbench would play or ask `works` differently, whatever the user's settings."""
    changes = set()
    for work in works:
        then = run.fingerprints.get(work.model, {}).get(work.part)
        if then is None:  # the audit names that damage
            continue
        if isinstance(work, Cell):
            same_prompt, rules = run.prompts == prompt_digest(), _game_rules(run.engine)
        else:
            today = task_fingerprints(run.endpoint(work), "")[work.part]
            same_prompt, rules = then.prompt == today.prompt, today.rules
        if not same_prompt:
            changes.add("other prompts")
        if rules and then.rules != rules:
            changes.add(f"the rules of {then.rules}, where this has {rules}")
    return sorted(changes)


def _game_rules(engine: str) -> str | None:
    """None if the engine is not installed."""
    try:
        return f"{engine} {engine_version(engine)}"
    except InputError:
        return None


def _server(endpoint: Endpoint) -> list[str]:
    """The model's id, where it is served, and by which protocol if not the first that we spoke."""
    protocol = [endpoint.protocol] if endpoint.protocol != "chat" else []
    return [endpoint.model, endpoint.identity or endpoint.base_url, *protocol]


def builtin_digest(player: Endpoint, level: Level) -> str:
    """Any edit to our players changes it, but not where paid matches would go stale by that."""
    solution = level.reference if player.model == "reference" else None
    if level.has_two_seats:
        return digest(player.model, solution, OPPONENTS_VERSION)
    return digest(
        player.model,
        solution,
        source_digest("agents/baselines", *["ladders"] * bool(level.ladder_version)),
    )


@cache
def source_digest(*names: str) -> str:
    """Names some of our own code, for free work that should follow every edit to it."""
    paths: list[Path] = []
    for name in names:
        path = PACKAGE / name
        paths += own_files(path) if path.is_dir() else [path]
    return digest([path.read_text("utf-8") for path in paths])
