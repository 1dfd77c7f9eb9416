# A small whole game. Editing it changes the digest in test_commanders.py.
meta: {id: duel, title: Duel, capability: adversarial}
draw:
  ground: {from: 0, to: 999999}
  side: [{faction: allies, tank: 2tnk, scout: jeep}, {faction: soviet, tank: 3tnk, scout: apc}]
base_map: {generator: rocky-arena, width: 46, height: 34, seed: $(ground),
           clearings: [{x: 2, y: 2, w: 18, h: 30}]}
ore_patches: [{x: 5, y: 13, amount: 150, radius: 2}]
base:
  mirror: true
  agent: {faction: $(side.faction), cash: 12000}
  build_speed_multiplier: 8
  tools: all
  actors:
    - {type: mine, owner: neutral, position: [10, 26]}
    - {type: mcv, position: [7, 6]}
    - {type: $(side.tank), position: [12, 8], count: 2, stance: 2}
    - {type: $(side.scout), position: [12, 11], stance: 2}
    - {type: arty, position: [10, 11], stance: 2}
    - {type: e1, position: [9, 13], count: 3, stance: 2}
levels:
  easy: {description: Two equal sides meet., max_turns: 30}
