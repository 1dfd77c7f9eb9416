import pytest
from PIL import Image, ImageColor

from fogbench.env.board_image import ZONE_COLOURS
from workspace import BIN, finish

CHECK = "results/packs/check.txt"


def test_a_level_is_drawn_with_its_goal(space):
    name = space.fogbench("packs", "draw", space.pack, "--level", "Hard", "--seed", "3").strip()
    assert name == "walk__hard__seed3.png"
    colours = Image.open(space.root / name).convert("RGB").getcolors()
    assert ImageColor.getrgb(ZONE_COLOURS["win"]) in {colour for _, colour in colours}


def test_a_gallery_keeps_a_title_as_text(space):
    space.pack.write_text(space.pack.read_text().replace("Walk east", "'<b>[x](y)</b>'"))
    space.fogbench("packs", "gallery", "packs", "--out", "shown")
    assert r"### \<b\>\[x\](y)\</b\>" in (space.root / "shown/README.md").read_text()
    assert (space.root / "shown/walk.png").exists()


@pytest.mark.slow
def test_the_check_is_a_target_that_only_fair_packs_build(space):
    space.build("--config", "packs=combat-standoff", "seeds=1,2", target=CHECK)
    assert "combat-standoff: fair" in (space.root / CHECK).read_text()
    output = space.build("--config", "packs=packs", target=CHECK, fails=True)
    assert "walk: FAILED" in output  # rushing at the goal wins it
    assert not (space.root / CHECK).exists()


@pytest.mark.slow
def test_a_check_on_many_cores_says_what_one_core_would(space):
    packs = ["combat-matchups", "combat-standoff", "defence-feint"]
    space.build("--config", f"packs={','.join(packs)}", "seeds=1-8", target=CHECK)
    alone = [space.start(BIN / "fogbench", "packs", "check", p, "--seeds", "1-8") for p in packs]
    assert (space.root / CHECK).read_text() == "".join(map(finish, alone))


def test_the_list_names_a_level_that_cannot_be_played(space):
    space.pack.write_text(space.pack.read_text().replace("max_turns: 20", "max_turns: soon"))
    table, note = space.fogbench("packs", "list", "packs").splitlines()
    assert table.startswith("walk")
    assert note.startswith(f"Skipped walk, hard: {space.pack}, line 26")
