"""Pictures of a position for people, with the regions of the level's conditions."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw

from fogbench.env.minimap import Style, layout_of, minimap
from fogbench.env.modes import FOG_MODES
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.standing import Zone
from fogbench.packs.versus import centre_of

ZONE_COLOURS = {"win": "#0a8f3c", "fail": "#d21f1f"}
SEATS = Style(by_type=True, sides=("seat 1", "seat 2"))


def board_image(view: View, level: Level, zones: Iterable[Zone]) -> bytes:
    """The view as a PNG, with a colour for each type and a ring round each zone.

    A match is drawn from its first seat's view, with a box round the centre.
    """
    style = SEATS if level.is_match else Style(by_type=True)
    image = Image.open(io.BytesIO(minimap(view, level, FOG_MODES["vision"], style)))
    pen = ImageDraw.Draw(image)
    area, scale, *_ = layout_of(level.terrain, tagged=False)
    for zone in zones:
        centre = (area.x + (zone.x + 0.5) * scale, area.y + (zone.y + 0.5) * scale)
        radius = (zone.radius + 0.5) * scale
        pen.circle(centre, radius, outline=ZONE_COLOURS[zone.role], width=2)
    if level.is_match:
        left, top, right, bottom = centre_of(level.terrain)
        corners = [
            (area.x + x * scale, area.y + y * scale)
            for x, y in ((left, top), (right + 1, bottom + 1))
        ]
        pen.rectangle(corners, outline=ZONE_COLOURS["win"], width=2)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
