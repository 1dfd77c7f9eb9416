"""The `fogbench` command. Each command imports what it needs, so that `--help` is instant."""

import contextlib
import importlib.util
import json
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import click

from fogbench import __version__
from fogbench.errors import FogbenchError
from fogbench.gc_tuning import collect_garbage_rarely
from fogbench.userfiles.text import as_path


class _TypedPath(click.Path):
    """A shell leaves the `~` in `--out=~/x`, and in quotes."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(as_path(value), param, ctx)


class _WithSettings(click.Command):
    """A command with a flag for each of `settings`, or for every setting if none is named."""

    def __init__(self, *args: Any, settings: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._settings = settings

    @cached_property
    def _flags(self) -> list[click.Parameter]:
        from fogbench.runner.settings import CallSettings, Settings

        fields, flags = Settings.model_fields, list[click.Parameter]()
        for name in self._settings or sorted(fields, key=CallSettings.model_fields.__contains__):
            word = name.replace("_", "-")
            is_switch = fields[name].annotation in (bool, bool | None)
            flag = f"--{word}/--no-{word}" if is_switch else f"--{word}"
            flags.append(click.Option([flag], default=None, help=fields[name].description))
        return flags

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        *own, help_option = super().get_params(ctx)
        return [*own, *self._flags, help_option]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (FogbenchError, OSError) as error:
            click.echo(f"fogbench: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Measure how well models decide in games and in space."""
    collect_garbage_rarely()


def _given(settings: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in settings.items() if value is not None}


@main.command(cls=_WithSettings)
@click.option("--run-label", help="The run's name.  [default: paper-collection]")
@click.option("--profile", help="A run to start from, such as smoke, or a Snakemake profile.")
@click.option("--parallel-cells", type=click.IntRange(1), default=1, show_default=True)
@click.option("--cost-estimate", is_flag=True, help="Show the cost, and stop.")
@click.option("--dry-run", is_flag=True, help="Show the cells to run and the cost, and stop.")
@click.option("--resume", is_flag=True, expose_value=False, help="Resuming is always on.")
def collect(
    run_label: str | None,
    profile: str | None,
    parallel_cells: int,
    cost_estimate: bool,
    dry_run: bool,
    **settings: object,
) -> None:
    """Write the flags down as config/runs/LABEL.yaml, and build that run."""
    from fogbench.cli import collect as collector
    from fogbench.runner.closed_runs import closed_by_label
    from fogbench.runner.project import run_files

    label = run_label or (profile if profile in run_files() else collector.DEFAULT_LABEL)
    if closed := closed_by_label(label, _given(settings)):
        click.echo(closed.notice())
        raise SystemExit(0 if cost_estimate or dry_run or closed.is_finished() else 2)
    collection = collector.read_flags(run_label, profile, _given(settings))
    if not (cost_estimate or dry_run):
        collector.collect(collection, parallel_cells)
    click.echo(collector.describe(collection, parallel_cells, list_cells=dry_run))


@main.command()
@click.argument("folder", metavar="DIR", type=_TypedPath(file_okay=False))
def init(folder: Path) -> None:
    """Write a project folder, in which `snakemake` works. No file is written over."""
    from fogbench.cli.init import write_project

    click.echo(write_project(folder))


def _verdict(text: str, passed: bool) -> NoReturn:
    click.echo(text)
    raise SystemExit(0 if passed else 1)


@main.command()
@click.argument("label")
def check(label: str) -> None:
    """Try each model of a run for three turns: key, tools, images."""
    from fogbench.cli.check import check_run

    _verdict(*check_run(label))


@main.command()
@click.argument("run_dir", type=_TypedPath())
def audit(run_dir: Path) -> None:
    """Replay a run offline. Exits with 0 if all reproduces, 1 on a finding, 3 if it is closed."""
    from fogbench.cli.archives import audit_run

    text, status = audit_run(run_dir)
    click.echo(text)
    raise SystemExit(status)


@main.command()
@click.argument("run_dirs", metavar="RUN_DIR...", nargs=-1, required=True, type=_TypedPath())
@click.option("--out", type=_TypedPath(file_okay=False), help="By default, combined-report.")
def report(run_dirs: Sequence[Path], out: Path | None) -> None:
    """Summarise what a run has finished so far, marked as partial if it is.

    With several runs, or --out, write one leaderboard of the cells that all their models share.
    """
    from fogbench.cli.archives import report_run, report_runs

    if out or len(run_dirs) > 1:
        click.echo(report_runs(run_dirs, out or Path("combined-report")))
    else:
        click.echo(report_run(run_dirs[0]))


@main.command()
@click.argument("run_dir", type=_TypedPath())
@click.option("--port", type=click.IntRange(0, 65535), help="On 127.0.0.1; any free one if 0.")
def view(run_dir: Path, port: int | None) -> None:
    """Step through a run's games in a browser."""
    from fogbench.cli.archives import folder_of
    from fogbench.web.viewer.server import serve

    with folder_of(run_dir) as folder:
        serve(folder, port)


@main.command("play")
@click.argument("target", metavar="[PACK | RUN]", required=False)
@click.option("--name", help="Who plays, as results show it. A run needs one.")
@click.option("--port", type=click.IntRange(0, 65535), help="On 127.0.0.1; any free one if 0.")
@click.option("--no-browser", is_flag=True, help="Only print the URL.")
def play_in_browser(
    target: str | None, name: str | None, port: int | None, no_browser: bool
) -> None:
    """Play in a browser: a pack of your choice, or a run's games one after another."""
    from fogbench.cli.play import play

    play(target, name, port, open_browser=not no_browser)


@main.command()
@click.argument("run_dir", type=_TypedPath())
@click.option("--out", type=_TypedPath(file_okay=False), default="site", show_default=True)
def site(run_dir: Path, out: Path) -> None:
    """Write the report and the viewer as static files, for any web host."""
    from fogbench.cli.archives import folder_of
    from fogbench.web.viewer.site import write_site

    with folder_of(run_dir) as folder:
        click.echo(write_site(folder, out))


@main.command()
@click.argument("run_dir", type=_TypedPath())
@click.option("--format", type=click.Choice(["chat"], case_sensitive=False), expose_value=False)
@click.option("--out", type=_TypedPath(dir_okay=False), required=True, help="The JSONL to write.")
@click.option("--player", "--model", multiple=True, help="Only these, as the run lists them.")
@click.option("--outcome", multiple=True, help="Only these, of win, loss and draw.")
@click.option("--fog-mode", multiple=True, help="Only these.")
def export(
    run_dir: Path, out: Path, player: Sequence[str], outcome: Sequence[str], fog_mode: Sequence[str]
) -> None:
    """Write a run's finished games as training data, one conversation a line."""
    from fogbench.cli.export import export_chat

    click.echo(export_chat(run_dir, out, player, outcome, fog_mode))


@main.command("mcp")
@click.argument("run", required=False)
@click.option("--name", default="agent", show_default=True, help="It is mcp/NAME in results.")
@click.option(
    "--project",
    type=_TypedPath(exists=True, file_okay=False),
    default=".",
    help="The folder to work in, since a client may start this anywhere.",
)
def serve_mcp(run: str | None, name: str, project: Path) -> None:
    """Serve a run's games, or with no RUN any pack, to an MCP client over stdio."""
    if not importlib.util.find_spec("mcp"):
        raise FogbenchError("this needs the extra fogbench[mcp]; to add it, pip install mcp")
    from fogbench.mcp_server.stdio import serve

    with contextlib.chdir(project):
        serve(run, name)


@main.command("archive")
@click.argument("run_dir", type=_TypedPath(file_okay=False))
@click.option("--out", type=_TypedPath(dir_okay=False), required=True, help="The file to write.")
def archive_run(run_dir: Path, out: Path) -> None:
    """Write a run as one small file, which `audit`, `report` and `view` read."""
    from fogbench.cli.archives import tidy_up_when_stopped
    from fogbench.records.archive import archive

    tidy_up_when_stopped()
    click.echo(archive(run_dir, out))


@main.command("unpack")
@click.argument("file", type=_TypedPath(exists=True, dir_okay=False))
@click.option("--out", type=_TypedPath(file_okay=False), required=True, help="A new folder.")
def unpack_run(file: Path, out: Path) -> None:
    """Restore an archived run, byte for byte, as the folder OUT."""
    from fogbench.cli.archives import tidy_up_when_stopped
    from fogbench.records.unpacking import unpack

    tidy_up_when_stopped()
    unpack(file, out)
    click.echo(f"Unpacked {file} to {out}")


@main.group()
def packs() -> None:
    """List, check and draw scenario packs."""


_which_packs = click.argument("which", metavar="[PACKS]", nargs=-1)


def _chosen(which: tuple[str, ...]) -> dict[str, object]:
    return {"packs": list(which) or "all"}


@packs.command("list")
@_which_packs
def list_packs(which: tuple[str, ...]) -> None:
    """One line for each pack: its id, family and title."""
    from fogbench.cli.packs import listing

    table, notes = listing(_chosen(which))
    click.echo(table)
    for note in notes:
        click.echo(note, err=True)


@packs.command("check")
@_which_packs
@click.option("--seeds", default="1-4", show_default=True)
def check_packs(which: tuple[str, ...], seeds: str) -> None:
    """Prove that packs are fair. PACKS is ids, files, folders or `@file`, else all."""
    from fogbench.cli.packs import check

    _verdict(*check(_chosen(which) | {"seeds": seeds}))


@packs.command("draw")
@click.argument("pack")
@click.option("--level", default="easy", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option("--out", type=_TypedPath(dir_okay=False), help="The PNG to write.")
def draw_level(pack: str, level: str, seed: int, out: Path | None) -> None:
    """Draw a level's start without fog. PACK is an id or a file."""
    from fogbench.cli.packs import draw

    click.echo(draw(pack, level, seed, out))


@packs.command("gallery")
@_which_packs
@click.option("--out", type=_TypedPath(file_okay=False), required=True)
def draw_gallery(which: tuple[str, ...], out: Path) -> None:
    """Write a page that describes and draws each pack."""
    from fogbench.cli.packs import gallery

    click.echo(gallery(_chosen(which), out))


@main.group()
def jevspatial() -> None:
    """Build, score and play the JevSpatial benchmark."""


@jevspatial.command("build")
@click.option("--out", type=_TypedPath(file_okay=False), required=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--boards", is_flag=True, help="Add the game situations as boards.")
def build_items(out: Path, seed: int, boards: bool) -> None:
    """Write the items to OUT/jevspatial_v1_items.json.gz."""
    from fogbench.cli.jevspatial import build

    click.echo(build(out, seed, boards))


@jevspatial.command("score")
@click.argument("items", type=_TypedPath())
@click.argument("answers", type=_TypedPath())
def score_answers(items: Path, answers: Path) -> None:
    """Score ANSWERS to ITEMS, as JSON."""
    from fogbench.cli.jevspatial import score_files

    click.echo(json.dumps(score_files(items, answers), indent=2))


@jevspatial.command(
    "play",
    cls=_WithSettings,
    settings=["provider", "api_key_env", "price", "max_usd", "rebuild_stale"],
)
@click.option(
    "--decider",
    type=click.Choice(["mlx", "http", "chat", "oracle", "random", "keyword"], case_sensitive=False),
    required=True,
)
@click.option("--model", help="A name in models.yaml, an id at the server, or an MLX model.")
@click.option("--base-url", help="Your own server, in place of the provider.")
@click.option("--output-dir", help="Where results go, if not under results/jevspatial-play.")
def play_games(decider: str, model: str | None, **settings: object) -> None:
    """Play the eight games in closed loop. Prints a table at a terminal, else JSON."""
    from fogbench.analysis.terminal import play_table
    from fogbench.cli.jevspatial import play

    result, path = play(decider, model, _given(settings))
    if sys.stdout.isatty():
        click.echo(f"{play_table(result)}\n\nScores and GIFs are in {path.parent}")
    else:
        click.echo(json.dumps(result))
