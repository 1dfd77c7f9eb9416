meta:
  id: arena-skirmish
  title: Skirmish
  capability: adversarial
  family: arenas
  decision: Where to meet an equal army, and which unit to set against which.
draw:
  ground: {from: 0, to: 999999}
  y: {from: 7, to: 20}
  tanks: [3, 4]
  rifles: [6, 7, 8]
base_map:
  generator: rocky-arena
  width: 44
  height: 28
  seed: $(ground)
  rocks: 7
  clearings: [{x: 2, y: $(y - 5), w: 8, h: 11}]
base:
  mirror: true
  agent: {faction: allies}
  tools: [move_units, attack_unit, set_stance, stop]
  actors:
    - {type: 2tnk, position: [7, $(y)], count: $(tanks), stance: 2}
    - {type: jeep, position: [6, $(y - 3)], count: 2, stance: 2}
    - {type: 1tnk, position: [6, $(y + 3)], count: 2, stance: 2}
    - {type: e1, position: [4, $(y + 1)], count: $(rifles), stance: 2}
    - {type: e3, position: [4, $(y - 2)], count: 4, stance: 2}
levels:
  medium:
    description: >
      Two equal armies start at opposite ends of a rocky field, and no help will come. The map and
      the armies are the same when turned half round.
    max_turns: 16
