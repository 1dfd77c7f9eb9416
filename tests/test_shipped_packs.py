"""Every pack in config/packs is fair, and says what it tests."""

import pytest

from fogbench.agents.baselines.playout import level_for, play_out
from fogbench.env.gallery import gallery_page
from fogbench.packs.loader import load_pack
from fogbench.runner.fairness import check_pack, render_reports
from fogbench.userfiles.yaml_files import read_yaml
from shared import ROOT

FILES = sorted((ROOT / "config" / "packs").glob("*.yaml"))
FAMILIES = {
    *("combat", "defence", "economy", "building", "scouting"),
    *("coordination", "procedure", "recovery", "special", "campaign"),
}
COMPARING = ("layouts", "replay")  # the checks that take two seeds
every_pack = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


def test_every_family_has_a_pack():
    assert {load_pack(path).family for path in FILES} == FAMILIES


@every_pack
def test_a_pack_names_its_decision_and_what_makes_it_harder(path):
    pack = load_pack(path)
    assert (pack.problems, pack.warnings) == ({}, [])
    assert pack.id == path.stem
    assert pack.id.startswith(f"{pack.family}-")
    assert pack.decision
    assert pack.levels["medium"].harder
    assert pack.levels["hard"].harder


@every_pack
def test_the_first_four_seeds_are_four_layouts(path):
    for level in load_pack(path).levels.values():
        assert len({level_for(level, seed).scenario(seed) for seed in (1, 2, 3, 4)}) == 4


@every_pack
@pytest.mark.parametrize("seeds", [[1], pytest.param([2, 3, 4], marks=pytest.mark.slow)], ids=str)
def test_a_pack_is_fair(path, seeds):
    report = check_pack(load_pack(path), seeds)
    verdicts = {f.verdict for f in report.findings if len(seeds) > 1 or f.check not in COMPARING}
    assert verdicts == {"passed"}, render_reports([report])


def test_there_are_fifty_decisions_and_the_gallery_shows_them():
    packs = [load_pack(path) for path in FILES]
    assert len({pack.decision for pack in packs}) == len(packs) >= 50
    gallery = ROOT / "docs" / "gallery"
    assert (gallery / "README.md").read_text() == gallery_page(packs)
    assert {png.stem for png in gallery.glob("*.png")} == {pack.id for pack in packs}


def test_the_default_run_covers_every_family():
    listed = read_yaml(ROOT / "config/runs/paper-v1.yaml")["packs"]
    assert sorted(name.partition("-")[0] for name in listed) == sorted(
        [*FAMILIES, *["ladder"] * 3, *["arena"] * 2]
    )


@every_pack
def test_the_reference_also_wins_without_fog(path):
    """Or a report would show it as playing better blind."""
    level = load_pack(path).levels["hard"]
    assert play_out("reference", level, 1, "vision-clear").outcome == "win"
