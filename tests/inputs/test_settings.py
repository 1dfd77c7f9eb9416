"""Settings as people write them: the clean result, or a message with the place and the cause."""

import json
from pathlib import Path

import pytest

from fogbench.errors import InputError

CLEAN = "levels: [easy, hard]\nseeds: [1, 2, 3]\nmodels: [Qwen/Qwen3.5-9B]\nmax_usd: 50\n"
SERVER = "base_url: 'http://127.0.0.1:9/v1'"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# Étude\r\n\r\n" + CLEAN.replace("\n", "\r\n"),
        "Levels: Easy, HARD\nseeds: 1, 2, 3, 2\nmodels: qwen/qwen3.5-9b\nmax-usd: $50\n",
        "levels: easy hard\nseeds: 1 - 3\nmodels: [Qwen/Qwen3.5-9B]\nmax_usd: 050\ntimestamp: none",
    ],
)
def test_a_run_as_people_save_it(plan, text):
    written, clean = plan(text).run, plan(CLEAN).run
    assert written.models == clean.models
    assert list(written.cells()) == list(clean.cells())
    assert written.settings | {"models": None} == clean.settings | {"models": None}


@pytest.mark.parametrize("stamp", ["2026-10-07", "20261007_1200", "0107", "20261007"])
def test_a_timestamp_stays_as_typed(plan, stamp):
    assert plan(f"timestamp: {stamp}").run.timestamp == stamp


def test_a_flag_may_be_written_as_a_list(plan):
    assert plan(seeds="[1, 2]", models="['builtin/rush']").run.seeds == [1, 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("levels: [easy, hrad]", "levels: unknown level 'hrad'; did you mean 'hard'?"),
        ("levels:", "levels: give at least one"),
        ("seeds: 1:30", "seeds: expected a whole number, not '1:30'"),
        ("temperature: 0,7", "temperature: expected a number, not '0,7'"),
        ("temperature: off", "temperature: YAML reads this as false"),
        ("Repeats: 2", "repeats: this is given twice"),
        ("fog-modes: fog", "fog_modes: unknown fog mode 'fog'."),
        ("price: 0,2, 1", "price: the third figure"),
        ("exclude: walk:hart", "exclude: unknown level 'hart'"),
        ("pack_dirs: nowhere", "pack_dirs: nowhere: no such folder"),
        ("packs: to exclude", "packs: unknown pack"),
        ("packs: ~no-such-user/x", "packs: ~no-such-user/x: no such folder"),
        ("base_url: http://localhost:port/v1", "base_url: 'http://localhost:port/v1' is not a URL"),
        ("models: 1.10", "models: this reads as the number 1.1"),
        ("models: stall", "models: unknown model 'stall'; did you mean 'builtin/stall'?"),
        ("models: buitin/stall", "models: unknown built-in 'buitin/stall'"),
        ("models: builtin/oracle", "models: builtin/oracle is a decider: list it in `deciders`"),
        ("deciders: builtin/rush", "deciders: builtin/rush is a player: list it in `models`"),
        ("models: one two", "models: 'one two' is no model's id"),
        ("models: a/b, A_b", "models: 'a/b' and 'A_b' would share the folder a_b"),
        ("deciders: a/b, a:b", "deciders: 'a/b' and 'a:b' would share the folder a_b"),
        ("models: ../up", "models: '../up' cannot name a folder"),
        ("models: Tables", "models: 'Tables' cannot name a folder"),
        ("deciders: ..", "deciders: '..' cannot name a folder"),
        ("timestamp: ../up", "timestamp: '../up' names a folder"),
        ("output_dir: out/{run}", "output_dir: out/{run}: Snakemake takes braces"),
        ('output_dir: "a\\0b"', "output_dir: 'a\\x00b' cannot be the name"),
    ],
)
def test_a_mistake_names_its_line_and_cause(plan, line, message):
    with pytest.raises(InputError) as refusal:
        plan(f"repeats: 1\n{line}\n")
    assert str(refusal.value).startswith(f"config/runs/t.yaml, line 2: {message}")


def test_no_pack_path_becomes_a_wildcard(plan):
    Path("packs").rename("packs{x}")
    with pytest.raises(InputError, match=r"packs\{x}/walk.yaml: Snakemake takes braces"):
        plan(packs="packs{x}")


def test_a_name_close_to_a_listed_one_is_warned_of(plan):
    [warning] = plan("models: Qwen/Qwen3.5-B9, Qwen/Qwen3.6-Plus, acme/other").warnings
    assert warning.startswith("Qwen/Qwen3.5-B9 is not in models.yaml")
    assert warning.endswith("did you mean 'Qwen/Qwen3.5-9B'?")


def test_every_file_may_end_in_yml(plan, project):
    Path("config/config.yaml").rename("config/config.yml")
    project.write("config/models.yml", f"models: {{mine: {{{SERVER}}}}}")
    run = plan("models: Mine\nlevels: easy").run
    assert (list(run.levels), run.models["mine"].base_url) == (["walk:easy"], SERVER[11:-1])


@pytest.mark.parametrize("name", ["config/config.yml", "config/runs/t.yml"])
def test_a_file_under_both_endings_is_refused(plan, project, name):
    project.write(name, "seeds: 9")
    with pytest.raises(InputError, match=f"{name} both exist"):
        plan()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (f"M: {{{SERVER}}}", "models.M: m is listed already"),
        ("n: {priced: May 2026}", "models.n.priced: expected a date such as"),
        ("n: {kind: }", "models.n.kind: this is blank"),
        ("n: {api_key: sesame}", "models.n.api_key: unknown setting 'api_key'"),
        ("n: {base_url: 'http://me:sesame@host/v1'}", "models.n.base_url: a URL is stored"),
    ],
)
def test_a_mistake_in_models_yaml(plan, project, entry, message):
    project.write("config/models.yaml", f"models:\n  m: {{{SERVER}}}\n  {entry}\n")
    with pytest.raises(InputError) as refusal:
        plan()
    assert str(refusal.value).startswith(f"config/models.yaml, line 3: {message}")
    assert "sesame" not in str(refusal.value)


@pytest.mark.slow
def test_names_and_config_values_stay_as_typed_through_a_build(space):
    """The second name is as long as a file name allows."""
    hostile, long = "a/../../$(touch hit) `touch hit` {run} *", "m" * 100
    pack_id = "p" * 120
    space.pack.write_text(space.pack.read_text().replace("id: walk", f"id: {pack_id}"))
    space.write_run(models=[hostile, long], seeds=10)
    body = {"reasoning": {"enabled": False}, "top_k": 20}
    space.build("--config", "timestamp=0107", f"extra_body={json.dumps(body)}")

    assert {request.body["model"] for request in space.server.requests} == {hostile, long}
    assert all(body.items() <= request.body.items() for request in space.server.requests)
    folders = [record.parent.name for record in space.records()]
    assert folders == ["0107__a_.._.._touch_hit_touch_hit_run_", f"0107__{long}"]
    assert max(len(path.name) for path in space.results.rglob("*")) == 255
    assert not list(space.root.rglob("hit"))
    assert [path.name for path in space.results.parent.iterdir()] == ["t"]
