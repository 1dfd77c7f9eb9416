meta:
  id: arena-goldrush
  title: Gold rush
  capability: adversarial
  family: arenas
  decision: How much to spend on harvesters, when the rich ore lies in the open.
draw:
  ground: {from: 0, to: 999999}
  y: {from: 9, to: 14}
  field_x: {from: 15, to: 20}
  field_y: {from: 25, to: 28}
base_map:
  generator: rocky-arena
  width: 52
  height: 36
  seed: $(ground)
  rocks: 7
  clearings:
    - {x: 2, y: 2, w: 14, h: $(y + 11)}
    - {x: $(field_x - 5), y: $(field_y - 5), w: 11, h: 11}
ore_patches:
  - {x: 5, y: $(y + 3), amount: 156, radius: 2}
base:
  mirror: true
  agent: {faction: allies, cash: 4000}
  build_speed_multiplier: 3
  tools: [move_units, attack_unit, set_stance, stop, build, cancel_production, place_building,
          harvest, set_rally_point, repair, sell]
  actors:
    - {type: mine, owner: neutral, position: [$(field_x), $(field_y)]}
    - {type: fact, position: [3, $(y - 5)]}
    - {type: powr, position: [12, $(y - 6)]}
    - {type: proc, position: [8, $(y + 5)]}
    - {type: tent, position: [12, $(y + 1)]}
    - {type: weap, position: [8, $(y - 4)]}
    - {type: harv, position: [8, $(y + 3)]}
    - {type: jeep, position: [14, $(y - 1)], stance: 2}
    - {type: e1, position: [12, $(y - 1)], count: 3, stance: 2}
levels:
  medium:
    description: >
      Each side has a working base beside a little ore. Two rich fields lie in the open, one north
      and one south of the centre. The map and the bases are the same when turned half round.
    max_turns: 32
