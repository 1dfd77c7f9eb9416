meta:
  id: arena-conquest
  title: Conquest
  capability: adversarial
  family: arenas
  decision: How to divide a whole game between economy, technology and army.
draw:
  ground: {from: 0, to: 999999}
  x: {from: 9, to: 14}
  y: {from: 8, to: 11}
  field_x: {from: 8, to: 16}
  field_y: {from: 28, to: 35}
base_map:
  generator: rocky-arena
  width: 60
  height: 44
  seed: $(ground)
  rocks: 12
  rock_size: 6
  clearings:
    - {x: 2, y: 2, w: $(x + 10), h: $(y + 11)}
    - {x: $(field_x - 5), y: $(field_y - 5), w: 11, h: 11}
ore_patches:
  - {x: $(x - 3), y: $(y + 6), amount: 348, radius: 3}
base:
  mirror: true
  agent: {faction: allies, cash: 9000}
  build_speed_multiplier: 4
  tools: [move_units, attack_unit, set_stance, stop, build, cancel_production, place_building,
          harvest, set_rally_point, repair, sell, deploy]
  actors:
    - {type: mine, owner: neutral, position: [$(field_x), $(field_y)]}
    - {type: mcv, position: [$(x), $(y)]}
    - {type: jeep, position: [$(x + 4), $(y + 2)], stance: 2}
    - {type: e1, position: [$(x - 1), $(y + 4)], count: 3, stance: 2}
levels:
  medium:
    description: >
      Each side has an mcv to deploy, an escort and the same purse. One ore field lies beside each
      start, and another further along the same side of the map, which is the same when turned half
      round.
    max_turns: 48
