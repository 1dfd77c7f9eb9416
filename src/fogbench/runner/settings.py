"""A run's settings. Run files, `--config` and the flags of `collect` all arrive here."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from msgspec import Struct
from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, StringConstraints

from fogbench.engine.engines import ENGINES
from fogbench.env.modes import FOG_MODES
from fogbench.errors import InputError, unknown
from fogbench.models.endpoint import PROTOCOLS
from fogbench.packs.level import LEVELS, RUNGS
from fogbench.packs.library import SUFFIXES
from fogbench.runner.agent_settings import PRESET, check_agent, check_handoff
from fogbench.runner.project import RESULTS, SHIPPED, project_file, run_files
from fogbench.runner.setting_types import (
    Dollars,
    FolderName,
    GraphPath,
    Many,
    Rates,
    Seed,
    Seeds,
    SettingsSection,
    Text,
    Url,
    UserPath,
    Variable,
    Words,
    check_folder_name,
    spell_keys,
)
from fogbench.userfiles.text import as_path
from fogbench.userfiles.validation import Fault, locate, one_of, parse
from fogbench.userfiles.yaml_files import read_yaml

Overrides = Mapping[str, Any]
COMMAND_LINE = "the command line"
MAX_REPEATS = 10_000


def _as_json(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value or {}
    except (json.JSONDecodeError, RecursionError):
        raise InputError('expected a JSON object such as {"top_k": 20}') from None


JsonObject = Annotated[dict[str, JsonValue], BeforeValidator(_as_json)]


def _as_window(value: object) -> int | str | None:
    text = str(value).strip().lower()
    if value is None or text == PRESET:
        return None if value is None else PRESET
    if not re.fullmatch(r"[1-9]\d{0,5}", text):
        raise InputError(f"expected a number of turns, null or `{PRESET}`, not {value!r:.80}")
    return int(text)


Window = Annotated[int | str | None, BeforeValidator(_as_window)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=40)]


def _optional(**details: Any) -> Any:
    """A field that an entry of models.yaml may leave out. Its default is in config.yaml."""
    return Field(default=None, **details)


class CallSettings(SettingsSection):
    """How a model is asked. These can also be set for one provider or model in models.yaml."""

    protocol: Annotated[str, one_of("protocol", PROTOCOLS)] = _optional(
        description="`chat`, `messages`, `responses` or `gemini`."
    )
    identity: Text | None = _optional(
        description="Stands for the server's address in fingerprints, for a server that moves."
    )
    agent: Annotated[str, AfterValidator(check_agent)] = _optional(
        description="Who plays with the model: `standard`, `openra-bench` or FILE.py:CLASS."
    )
    handoff: Annotated[str, AfterValidator(check_handoff)] | None = _optional(
        description="PLAYER:TURNS, such as builtin/stall:3. That player opens each game."
    )
    system_prompt: UserPath | None = _optional(description="A template file, in place of ours.")
    window: Window = _optional(description="Turns of history, or null for all.")
    images: Annotated[str, one_of("choice of images", ["all", "newest"])] | None = _optional(
        description="Which images the history keeps: `all` or `newest`."
    )
    wait: bool | None = _optional(description="Let `observe` pass several turns.")
    reasoning_effort: Word | None = _optional(description="In the provider's words.")
    service_tier: Word | None = _optional(description="In the provider's words, such as flex.")
    temperature: float | None = _optional(ge=0, le=2, description="Sampling temperature.")
    max_tokens: int | None = _optional(ge=1, description="The longest reply.")
    top_p: float | None = _optional(gt=0, le=1, description="Nucleus sampling.")
    extra_body: JsonObject = Field(
        default_factory=dict, description="A JSON object added to each request."
    )
    recover_from_reasoning: bool = _optional(
        description="Run tool calls that a model left in its reasoning."
    )
    stream: bool = _optional(description="Stream replies.")
    timeout: float = _optional(gt=0, le=86_400, description="Seconds to wait for a reply.")
    attempts: int = _optional(ge=1, le=100, description="Tries at each call.")
    backoff: float = _optional(gt=0, le=600, description="Seconds before the first retry.")
    patience: float = _optional(
        ge=0,
        description="Seconds that a model may be rate-limited without one answer.",
    )


class Settings(CallSettings):
    """Every setting. Each field is also a flag of `collect`; config/config.yaml has its default."""

    models: Many[Text] = Field(
        description="Names from models.yaml, ids at the provider, or built-in players."
    )
    opponents: Many[Text] = Field(
        description="Who takes the other seat on two-player packs: players, or `all`."
    )
    packs: Many[Text] = Field(
        description="`all`, `ladders`, `arenas`, pack ids, `@file` or a folder."
    )
    pack_dirs: Many[UserPath] = Field(description="Your own folders of packs.")
    expected_packs: int | None = Field(
        description="Say so in the preview if fewer packs are found."
    )
    exclude: Many[Text] = Field(description="Packs, levels or `pack:level` to leave out.")
    levels: Words[Annotated[str, one_of("level", (*LEVELS, *RUNGS))]] = Field(
        description="Of easy, medium and hard, and of a ladder's rung1 to rung8."
    )
    seeds: Seeds = Field(description="Such as `1,2,3` or `1-4`.")
    fog_modes: Words[Annotated[str, one_of("fog mode", FOG_MODES)]] = Field(
        description="Of structured, vision and image, each also with `-clear`."
    )
    repeats: int = Field(ge=1, le=MAX_REPEATS, description="Separate samples of each cell.")
    deciders: Many[Text] = Field(
        description="Who answers JevSpatial: as for models, or builtin/oracle, random or keyword."
    )
    decider_kind: Annotated[str, one_of("kind of decider", ["chat", "http", "mlx"])] = Field(
        description="`chat`, `http` or `mlx`, for a decider that models.yaml does not list."
    )
    decider_in_flight: int = Field(ge=1, le=256, description="A decider's requests at once.")
    closed_loop: bool = Field(description="Have deciders play the games, as well as answer.")
    jevspatial_seed: Seed = Field(description="Which generated set of items.")
    jevspatial_boards: bool = Field(description="Also ask the game situations as boards.")
    jevspatial_items: GraphPath | None = Field(description="A file of items to use instead.")
    output_dir: GraphPath | None = Field(description="Where results go, if not results/LABEL.")
    compress: bool = Field(description="Store finished cells compressed.")
    reuse: Many[Text] = Field(description="Runs whose finished cells may be taken.")
    rebuild_stale: bool = Field(description="Buy stale cells again.")
    provider: str = Field(description="A provider in models.yaml.")
    base_url: Url | None = Field(description="Any server, in place of the provider.")
    api_key_env: Variable | None = Field(
        description="The variable that holds the key of --base-url or --provider."
    )
    price: Rates | None = Field(
        description="USD per million tokens, in and out, for models with no listed price."
    )
    max_usd: Dollars | None = Field(
        description="Stop, resumably, once the run has spent this much."
    )
    engine: Annotated[str, one_of("engine", ENGINES)] = Field(description="`embedded` or `openra`.")
    timestamp: FolderName | None = Field(description="A prefix for each model's folder.")


class RunConfig(Struct, frozen=True):
    """A run as it was asked for."""

    label: str
    settings: Settings
    sources: dict[str, Path | str]  # where each setting was last given
    chosen: set[str]  # the settings that this run gives itself, rather than by default
    defaults: Settings  # as config.yaml has them
    names_provider: bool  # false while `provider` is merely what fogbench ships with

    @property
    def folder(self) -> Path:
        return self.settings.output_dir or RESULTS / self.label

    def precedence(self, setting: str) -> int:
        """0 if it was last given in config.yaml, 1 in the run's file, 2 on the command line."""
        return (setting in self.chosen) + (self.sources[setting] == COMMAND_LINE)

    def fault(self, setting: str, cause: object) -> InputError:
        return InputError(f"{locate(self.sources[setting], [setting])}: {cause}")


def _sole(path: Path) -> Path:
    """The file of this name that ends in `.yaml` or `.yml`."""
    found = [each for each in map(path.with_suffix, SUFFIXES) if each.exists()]
    if len(found) > 1:
        raise InputError(f"{found[0]} and {found[1]} both exist; keep one")
    return found[0] if found else path


def config_file(name: str) -> Path:
    """The project's own file of this name, else the shipped one."""
    return project_file(str(_sole(Path("config", name))))


def _given(layer: Overrides) -> dict[str, Any]:
    nothing = ("null", "none", "None", "")
    given = spell_keys(layer).items()
    return {
        key: None if value in nothing and (key, value) != ("reasoning_effort", "none") else value
        for key, value in given
    }


def load_config(label: str, overrides: Overrides, *, use_run_file: bool = True) -> RunConfig:
    """Merge the defaults, the run's file, then `overrides`, which may stand in for the file."""
    files = run_files() if use_run_file else {}
    if label not in files and use_run_file and not overrides.keys() & {"models", "deciders"}:
        raise unknown("run", label, files)
    defaults = dict.fromkeys([SHIPPED / "config/config.yaml", config_file("config.yaml")])
    layers: list[tuple[Path | str, Overrides]] = [(path, read_yaml(path)) for path in defaults]
    if label in files:
        layers.append((files[label], read_yaml(_sole(files[label]))))
    layers.append((COMMAND_LINE, overrides))

    merged: dict[str, Any] = {}
    sources: dict[str, Path | str] = {}
    stages: list[Settings] = []
    server, names_provider = None, False
    for source, layer in layers:
        try:
            given = _given(layer)
            merged |= given
            settings = parse(Settings, merged)
        except Fault as fault:
            place = fault.place if isinstance(source, Path) else fault.place[:1]
            raise InputError(f"{locate(source, place)}: {fault}") from None
        if stages and "provider" in given:
            copied = source in defaults and _is_copy(given, stages[0], settings)
            names_provider = names_provider or not copied
        earlier = server
        server = settings.base_url or (settings.provider.lower() if names_provider else None)
        if earlier and server != earlier:
            given = _left_behind(settings) | given
            merged |= given
            settings = parse(Settings, merged)
        sources |= dict.fromkeys(given, source)
        stages.append(settings)
    chosen = {name for name, source in sources.items() if source not in defaults}
    label = check_folder_name(label)
    return RunConfig(label, settings, sources, chosen, stages[len(defaults) - 1], names_provider)


def _is_copy(given: Overrides, shipped: Settings, own: Settings) -> bool:
    """Whether a config.yaml has its provider only because `fogbench init` copied every default."""
    return own.provider == shipped.provider and len(given) > len(Settings.model_fields) / 3


def _left_behind(settings: Settings) -> dict[str, None]:
    """What was given for one server, and does not follow the run to another."""
    free = settings.price and not settings.base_url and settings.price.usd(1, 1) == 0
    return dict.fromkeys(["api_key_env", "price"] if free else ["api_key_env"])


def config_for(folder: Path, overrides: Overrides) -> RunConfig:
    """The run whose results go in `folder`."""
    if "output_dir" not in overrides and folder.parent.resolve() != RESULTS.resolve():
        for label, other in run_folders().items():
            if other.resolve() == folder.resolve():
                return load_config(label, overrides)
    request = load_config(folder.name, overrides)
    if request.folder.resolve() != folder.resolve():
        raise InputError(
            f"the run {request.label!r} is written to {request.folder}, not to {folder}; "
            "ask for a target there, or set `output_dir`"
        )
    return request


def run_folders() -> dict[str, Path]:
    """The folder of each run that has a file or results, by label."""
    folders = {path.name: path for path in sorted(RESULTS.glob("*/"))}
    for label, path in run_files().items():
        with suppress(InputError):  # another run's mistake is reported when that run is asked for
            folders[label] = as_path(_given(read_yaml(path)).get("output_dir") or RESULTS / label)
    return folders
