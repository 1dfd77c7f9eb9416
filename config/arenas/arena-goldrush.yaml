meta:
  id: arena-goldrush
  title: Gold rush
  capability: adversarial
  family: arenas
  decision: How much to spend on harvesters, when the rich ore lies in the open.
draw:
  ground: {from: 0, to: 999999}
  y: {from: 9, to: 14}
  field_x: {from: 18, to: 23}
  field_y: {from: 25, to: 29}
base_map:
  generator: rocky-arena
  width: 52
  height: 36
  seed: $(ground)
  rocks: 7
  clearings:
    - {x: 2, y: 2, w: 14, h: $(y + 11)}
    - {x: $(field_x - 4), y: $(field_y - 4), w: 9, h: 9}
ore_patches:
  - {x: 8, y: $(y + 9), amount: 130, radius: 2}
  - {x: $(field_x), y: $(field_y), amount: 580, radius: 4}
base:
  mirror: true
  agent: {faction: allies, cash: 3000}
  build_speed_multiplier: 3
  tools: [move_units, attack_unit, set_stance, stop, build, cancel_production, place_building,
          harvest, set_rally_point, repair, sell]
  actors:
    - {type: fact, position: [3, $(y - 5)]}
    - {type: powr, position: [3, $(y + 1)]}
    - {type: proc, position: [7, $(y + 2)]}
    - {type: tent, position: [12, $(y + 1)]}
    - {type: weap, position: [8, $(y - 4)]}
    - {type: harv, position: [10, $(y + 7)]}
    - {type: jeep, position: [14, $(y - 1)], stance: 2}
    - {type: e1, position: [12, $(y - 1)], count: 3, stance: 2}
levels:
  medium:
    description: >
      Each side has a working base beside a little ore. Two rich fields lie in the open, one north
      and one south of the centre. The map and the bases are the same when turned half round.
    max_turns: 32
