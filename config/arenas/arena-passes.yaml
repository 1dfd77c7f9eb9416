meta:
  id: arena-passes
  title: Mountain passes
  capability: adversarial
  family: arenas
  decision: How to bring artillery through narrow passes, and keep it alive.
draw:
  ground: {from: 0, to: 999999}
  y: {from: 7, to: 24}
  ridge: {from: 14, to: 16}
  north: {from: 4, to: 10}
  south: {from: 18, to: 25}
base_map:
  generator: rocky-arena
  width: 52
  height: 32
  seed: $(ground)
  rocks: 5
  rock_size: 3
  clearings: [{x: 2, y: $(y - 5), w: 8, h: 11}]
  obstacles:
    - {x: $(ridge), y: 0, w: 2, h: $(north)}
    - {x: $(ridge), y: $(north + 3), w: 2, h: $(south - north - 3)}
    - {x: $(ridge), y: $(south + 3), w: 2, h: 32}
base:
  mirror: true
  agent: {faction: allies}
  tools: [move_units, attack_unit, set_stance, stop]
  actors:
    - {type: 2tnk, position: [7, $(y)], count: 4, stance: 2}
    - {type: jeep, position: [6, $(y - 3)], count: 2, stance: 2}
    - {type: 1tnk, position: [6, $(y + 3)], count: 3, stance: 2}
    - {type: e3, position: [4, $(y - 2)], count: 4, stance: 2}
    - {type: arty, position: [4, $(y + 2)], count: 2, stance: 2}
levels:
  medium:
    description: >
      Two equal armies with artillery start at opposite ends of the map. Between each and the
      central valley runs a ridge with two narrow passes. No help will come. The map and the armies
      are the same when turned half round.
    max_turns: 20
