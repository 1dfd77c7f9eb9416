"""From a model's name to its endpoint, by config/models.yaml."""

import re
import shlex
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import reduce
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from pydantic import AfterValidator, Field

from fogbench.agents.source import is_user_agent
from fogbench.errors import InputError, nearest, unknown
from fogbench.models.bodies import merged
from fogbench.models.endpoint import DECIDERS, PLAYERS, PRESETS, Endpoint, Price, Sampling
from fogbench.models.prices import listed_ids
from fogbench.records.cell import safe_name
from fogbench.records.run import FIGURES, INPUTS, JEVSPATIAL, TABLES
from fogbench.runner.agent_settings import take_agent
from fogbench.runner.project import SHIPPED
from fogbench.runner.run_price import stored_endpoints, with_list_price, with_run_price
from fogbench.runner.setting_types import Rates, SettingsSection, Text, Url, Variable
from fogbench.runner.settings import CallSettings, JsonObject, RunConfig, config_file
from fogbench.userfiles.validation import locate, one_of, validate
from fogbench.userfiles.yaml_files import read_yaml

BUILTIN = "builtin/"
ALL = "all"  # as an opponent, each of the run's models
# Who serves a bare name, in a run that names no provider.
MAKERS = {"claude-": "anthropic", "gpt-": "openai", "gemini-": "google", "deepseek-": "deepseek"}
MAX_NAME = 100  # characters
_RENAME = "list the model in models.yaml under a plainer name, with its id as `model`"


def _check_date(text: str) -> str:
    try:
        date.fromisoformat(text if text.count("-") == 2 else f"{text}-01")
    except ValueError:
        raise InputError(
            f"expected a date such as 2026-05 or 2026-05-31, not {text!r:.80}"
        ) from None
    return text


_Date = Annotated[str, AfterValidator(_check_date)]
_LimitField = Annotated[str, one_of("field", ["max_tokens", "max_completion_tokens"])]


class _ServerEntry(CallSettings):
    api_key_env: Variable | None = None
    max_tokens_field: _LimitField = "max_tokens"
    logprobs_body: JsonObject = Field(default_factory=dict)
    priced: _Date | None = None


class _ProviderEntry(_ServerEntry):
    base_url: Url
    max_in_flight: Annotated[int, Field(ge=1)] | None = None
    prices: dict[str, Rates] = Field(default_factory=dict)


class _ModelEntry(_ServerEntry):
    kind: Annotated[Any, one_of("kind", ["chat", "http", "mlx"])] = "chat"
    model: Text | None = None
    provider: str | None = None
    base_url: Url | None = None
    price: Rates | None = None


class _Lists(SettingsSection):
    providers: dict[str, Any] | None = None
    models: dict[Text, Any] | None = None


class Roster(msgspec.Struct, frozen=True):
    path: Path
    providers: dict[str, _ProviderEntry]
    models: dict[str, _ModelEntry]
    sellers: dict[str | None, str]  # the shipped providers, by host


def read_roster() -> Roster:
    """The project's models.yaml, with the shipped providers that it does not define."""
    path, shipped_path = config_file("models.yaml"), SHIPPED / "config/models.yaml"
    lists = validate(_Lists, read_yaml(path), path)
    for section, entries in lists:
        spelt: dict[str, str] = {}
        for name in entries or {}:
            if (first := spelt.setdefault(name.lower(), name)) != name:
                raise InputError(f"{locate(path, [section, name])}: {first} is listed already")
    shipped = _providers(validate(_Lists, read_yaml(shipped_path), shipped_path), shipped_path)
    providers = shipped | _providers(lists, path)
    models = {
        name: validate(_ModelEntry, entry or {}, path, ["models", name])
        for name, entry in (lists.models or {}).items()
    }
    for name, model in models.items():
        if model.provider and model.provider.lower() not in providers:
            cause = unknown("provider", model.provider, providers)
            raise InputError(f"{locate(path, ['models', name, 'provider'])}: {cause}")
    sellers = {urlsplit(each.base_url).hostname: name for name, each in shipped.items()}
    return Roster(path, providers, models, sellers)


def _providers(lists: _Lists, path: Path) -> dict[str, _ProviderEntry]:
    return {
        name.lower(): validate(_ProviderEntry, entry or {}, path, ["providers", name])
        for name, entry in (lists.providers or {}).items()
    }


def endpoints(
    request: RunConfig, roster: Roster, setting: str, builtins: tuple[str, ...]
) -> dict[str, Endpoint]:
    """The endpoints that a setting such as `models` lists, by name."""
    found = _listed(request, roster, setting, builtins)
    players = _listed(request, roster, "models", PLAYERS)
    players = _listed(request, roster, "opponents", PLAYERS, beside=players) | players
    everyone = [
        *players.values(),
        *_listed(request, roster, "deciders", DECIDERS).values(),
    ]
    stored = stored_endpoints(request) if any(not each.price for each in found.values()) else []
    listed = (with_list_price(each, _seller(each, roster), stored) for each in found.values())
    return {each.name: with_run_price(each, everyone, request) for each in listed}


def _seller(endpoint: Endpoint, roster: Roster) -> str:
    """The provider whose list prices apply. None do on a server that is no provider's."""
    provider = roster.providers.get(endpoint.provider)
    named = endpoint.provider if provider and provider.base_url == endpoint.base_url else ""
    return roster.sellers.get(urlsplit(endpoint.base_url).hostname, named)


def _listed(
    request: RunConfig,
    roster: Roster,
    setting: str,
    builtins: tuple[str, ...],
    beside: Iterable[str] = (),
) -> dict[str, Endpoint]:
    """As `endpoints`, with only the prices that models.yaml gives. `beside` have folders too."""
    found: dict[str, Endpoint] = {}
    folders = {safe_name(name).lower(): name for name in beside}
    kind = request.settings.decider_kind if setting == "deciders" else "chat"
    for name in getattr(request.settings, setting):
        if (setting, name.lower()) == ("opponents", ALL):
            continue
        try:
            _refuse_outside(name, request.label)
            endpoint = _without_model(name, builtins, request) or _hosted(
                name, kind, request, roster
            )
            if endpoint.provider in roster.providers and endpoint.name not in roster.models:
                _check_id(endpoint.name, builtins)
            if setting != "deciders" and endpoint.kind in ("http", "mlx"):
                raise InputError(
                    f"{name} is a decider, of kind {endpoint.kind}: list it in `deciders`"
                )
            check_folder(endpoint.name, folders)
        except InputError as error:
            raise request.fault(setting, error) from None
        _check_key(endpoint, request, roster)
        found[endpoint.name] = endpoint
    return found


def _refuse_outside(name: str, label: str) -> None:
    kind, slash, own = name.partition("/")
    if slash and (command := {"human": "play", "mcp": "mcp"}.get(kind.strip().lower())):
        raise InputError(
            f"{name} is an outside player, whom a run does not list: leave it out, "
            f"and run `fogbench {command} {label} --name {shlex.quote(own.strip())}`"
        )


def _check_key(endpoint: Endpoint, request: RunConfig, roster: Roster) -> None:
    """Refuse to send a key to a server that nobody named for it, or to a rival provider."""
    variable, entry = endpoint.api_key_env, roster.models.get(endpoint.name) or _ModelEntry()
    owners = [name for name, each in roster.providers.items() if each.api_key_env == variable]
    hosts = [name for name, each in roster.providers.items() if each.base_url == endpoint.base_url]
    if not variable or set(owners) & set(hosts):
        return
    if entry.provider or entry.base_url:
        server_is_meant = True
    elif request.settings.base_url:
        server_is_meant = not owners or variable == request.settings.api_key_env
    else:
        server_is_meant = request.names_provider
    if server_is_meant and not (owners and hosts):
        return
    whose = f"{variable}, the key of {owners[0]}," if owners else variable
    cure = f"set `provider: {owners[0]}`" if owners else "set `provider` or `base_url`"
    cause = (
        f"{whose} would be sent to {endpoint.provider or endpoint.base_url} for {endpoint.name}; "
        f"{cure} beside it, to say where it belongs"
    )
    if entry.api_key_env:
        place = locate(roster.path, ["models", endpoint.name, "api_key_env"])
        raise InputError(f"{place}: {cause}")
    raise request.fault("api_key_env", cause)


def likely_slips(listed: Iterable[Endpoint], roster: Roster) -> Iterator[str]:
    """Warn of likely misspelt models. Not errors: many real names differ by a digit."""
    for endpoint in listed:
        provider = roster.providers.get(endpoint.provider)
        known = [*roster.models, *(provider.prices if provider else ())]
        matched = endpoint.price and endpoint.price.source
        if provider and not matched:
            known += listed_ids(_seller(endpoint, roster))
        unlisted = endpoint.calls_model and not matched and endpoint.name not in known
        if unlisted and (meant := nearest(endpoint.name, known)):
            yield (
                f"{endpoint.name} is not in {roster.path.name}, and is asked for as it is written; "
                f"did you mean {meant!r}?"
            )


def _check_id(name: str, builtins: tuple[str, ...]) -> None:
    """Refuse what no provider calls a model."""
    if name.lower() in builtins:
        raise unknown("model", name, [BUILTIN + name.lower()])
    if re.search(r"[\s\u2018-\u201d]", name):
        raise InputError(
            f"{name!r:.80} is no model's id: part names by commas, with no curly quotes"
        )


def check_folder(name: str, folders: dict[str, str]) -> None:
    folder = safe_name(name).lower()  # some file systems ignore case
    reserved = folder.partition("__")[0] in (JEVSPATIAL, INPUTS, TABLES, FIGURES)
    like_a_file = folder.startswith(".") or folder.endswith(
        (".json", ".jsonl", ".jsonl.zst", ".html")
    )
    if len(name) > MAX_NAME:
        raise InputError(
            f"{name!r:.40} is longer than the limit of {MAX_NAME} characters; {_RENAME}"
        )
    if reserved or like_a_file or not name.isprintable():
        raise InputError(f"{name!r} cannot name a folder; {_RENAME}")
    if folders.setdefault(folder, name) != name:
        raise InputError(f"{folders[folder]!r} and {name!r} would share the folder {folder}")


def _without_model(name: str, builtins: tuple[str, ...], request: RunConfig) -> Endpoint | None:
    """A baseline, or a user's agent that is named alone."""
    given = request.settings.model_dump(include=set(CallSettings.model_fields))
    if is_user_agent(name) and builtins is PLAYERS:
        agent = take_agent(given | {"agent": name})
        return Endpoint(
            name, "agent", "", "agent", price=Price(0, 0), timeout=given["timeout"], agent=agent
        )
    if builtin := _builtin(name, builtins):
        handoff = take_agent(given | {"agent": "standard"}).handoff if builtins is PLAYERS else None
        return msgspec.structs.replace(
            builtin, agent=msgspec.structs.replace(builtin.agent, handoff=handoff)
        )
    return None


def baseline(name: str) -> Endpoint:
    """The endpoint of a name such as `builtin/stall`."""
    short = name.removeprefix(BUILTIN)
    return Endpoint(name, "builtin", short, "builtin", price=Price(0, 0), agent=PRESETS["standard"])


def _builtin(name: str, builtins: tuple[str, ...]) -> Endpoint | None:
    name = name.lower()
    if "/" not in name or not nearest(name.partition("/")[0] + "/", [BUILTIN]):
        return None
    short = name.removeprefix(BUILTIN)
    if short in builtins:
        return baseline(name)
    if short in DECIDERS:
        raise InputError(f"{name} is a decider: list it in `deciders`")
    if short in PLAYERS:
        raise InputError(f"{name} is a player: list it in `models`")
    raise unknown("built-in", name, [BUILTIN + each for each in builtins])


def _as_listed(name: str, listed: Collection[str]) -> str:
    same = (each for each in listed if each.lower() == name.lower())
    return name if name in listed else next(same, name)


def _provider_of(model: str, request: RunConfig, roster: Roster) -> str:
    """The run's provider or, if it names none, the maker of a model such as `claude-...`."""
    default, name = request.settings.provider, model.lower()
    entry = roster.providers.get(default.lower())
    priced_there = entry and name in map(str.lower, entry.prices)
    if request.names_provider or priced_there or "/" in name or name.startswith("gpt-oss"):
        return default
    return next((maker for start, maker in MAKERS.items() if name.startswith(start)), default)


def _hosted(name: str, kind: str, request: RunConfig, roster: Roster) -> Endpoint:
    """A model's endpoint. Its settings come from defaults, provider, model, then the run."""
    settings = request.settings
    name = _as_listed(name, roster.models)
    entry = roster.models.get(name) or _ModelEntry(kind=kind)
    model = entry.model or name
    given: dict[str, Any] = settings.model_dump(include=set(CallSettings.model_fields))
    bodies: list[dict[str, Any]] = [{}, request.defaults.extra_body]

    provider_name, listed_price = "", None
    if entry.kind == "mlx":
        listed_price = Price(0, 0)
    elif entry.base_url:
        provider_name = (entry.provider or "").lower()
    elif settings.base_url and not entry.provider:
        given |= {"base_url": settings.base_url, "api_key_env": settings.api_key_env}
    else:
        provider_name = (entry.provider or _provider_of(model, request, roster)).lower()
        if provider_name not in roster.providers:
            cause = unknown("provider", settings.provider, roster.providers)
            raise InputError(f"{roster.path} gives no server for {name}: {cause}")
        provider = roster.providers[provider_name]
        if name not in roster.models:
            name = model = _as_listed(name, [*provider.prices, *listed_ids(provider_name)])
        given |= provider.model_dump(exclude_unset=True, exclude={"prices", "max_in_flight"})
        bodies.append(provider.extra_body)
        listed_price = provider.prices.get(_as_listed(model, provider.prices))
        if settings.api_key_env and not settings.base_url and not entry.provider:
            given["api_key_env"] = settings.api_key_env
    given |= entry.model_dump(exclude_unset=True, exclude={"kind", "model", "provider", "price"})
    given |= settings.model_dump(include=request.chosen & set(CallSettings.model_fields))
    bodies += [entry.extra_body, settings.extra_body if "extra_body" in request.chosen else {}]
    given["extra_body"] = reduce(merged, bodies)

    priced = given.pop("priced", None)
    if entry.price:
        price = msgspec.structs.replace(entry.price, date=entry.priced)
    else:
        price = listed_price and msgspec.structs.replace(listed_price, date=priced)
    sampling = Sampling(**{key: given.pop(key) for key in Sampling.__struct_fields__})
    given["agent"] = take_agent(given)
    return Endpoint(name, entry.kind, model, provider_name, price=price, sampling=sampling, **given)
