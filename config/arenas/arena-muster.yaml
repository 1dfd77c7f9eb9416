meta:
  id: arena-muster
  title: Muster
  capability: adversarial
  family: arenas
  decision: What to buy with one purse, before and after seeing what the other bought.
draw:
  ground: {from: 0, to: 999999}
  y: {from: 8, to: 21}
  purse: [7000, 8000, 9000]
base_map:
  generator: rocky-arena
  width: 48
  height: 30
  seed: $(ground)
  rocks: 6
  rock_size: 5
  clearings: [{x: 2, y: $(y - 6), w: 11, h: 13}]
base:
  mirror: true
  agent: {faction: allies, cash: $(purse)}
  build_speed_multiplier: 2.5
  tools: [move_units, attack_unit, set_stance, stop, build, cancel_production, set_rally_point]
  actors:
    - {type: weap, position: [7, $(y - 4)]}
    - {type: tent, position: [7, $(y + 2)]}
    - {type: fix, position: [3, $(y - 4)]}
    - {type: powr, position: [3, $(y + 2)]}
    - {type: jeep, position: [11, $(y)], stance: 2}
    - {type: e1, position: [9, $(y)], count: 2, stance: 2}
levels:
  medium:
    description: >
      Each side has a barracks, a factory and the same purse. There is no ore, and no building can
      be added. The map and the bases are the same when turned half round.
    max_turns: 24
