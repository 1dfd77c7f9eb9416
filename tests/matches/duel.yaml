meta: {id: duel, title: Two corners, capability: adversarial}
base_map: {generator: arena, width: 48, height: 28}
ore_patches:
  - {x: 12, y: 5, amount: 2000, radius: 2}
  - {x: 35, y: 22, amount: 2000, radius: 2}
base:
  agent: {faction: allies, cash: 3000}
  enemy: {faction: allies, cash: 3000}
  build_speed_multiplier: 4
  tools: all
  actors:
    - {type: jeep, position: [12, 11]}
    - {type: fact, position: [4, 4]}
    - {type: powr, position: [8, 4]}
    - {type: tent, position: [4, 9]}
    - {type: jeep, owner: enemy, position: [35, 16]}
    - {type: fact, owner: enemy, position: [41, 21]}
    - {type: powr, owner: enemy, position: [38, 21]}
    - {type: tent, owner: enemy, position: [42, 16]}
levels:
  easy: &level
    description: The other side has the same base as you, in the far corner.
    win_condition: {after_ticks: 1}
    max_turns: 6
  medium: *level
  hard: *level
