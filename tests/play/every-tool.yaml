meta:
  id: every-tool
  title: Every <b id=injected>tool</b>
  capability: action
  real_world_meaning: Trying each control.
  robotics_analogue: A self-test.
base_map: {generator: arena, width: 40, height: 28}
base:
  agent: {faction: allies, cash: 5000}
  enemy: {faction: soviet}
  build_speed_multiplier: 4.0
  tools: [
    observe, surrender, move_units, attack_move, harvest, set_rally_point, attack_unit, guard,
    enter_transport, capture_actor, c4_detonate, infiltrate, stop, deploy, unload, patrol, sell,
    repair, power_down, set_primary, set_stance, build, cancel_production, place_building,
    fire_superweapon,
  ]
  ore_patches: [{x: 8, y: 20, radius: 2, amount: 2000}]
  actors:
    - {type: fact, position: [3, 3]}
    - {type: tent, position: [8, 3]}
    - {type: apwr, position: [12, 3]}
    - {type: 2tnk, position: [20, 10], stance: 0}
    - {type: apc, position: [4, 12], stance: 0}
    - {type: mcv, position: [7, 12]}
    - {type: harv, position: [10, 12]}
    - {type: e6, position: [4, 16]}
    - {type: spy, position: [7, 16], stance: 0}
    - {type: tanya, position: [10, 16], stance: 0}
    - {type: powr, owner: enemy, position: [22, 7]}
    - {type: e1, owner: enemy, position: [22, 13], stance: 0}
levels:
  easy: &level
    description: <img src=x onerror=alert(1)><b id=injected>Take the corner.</b>
    win_condition: {units_of_type_in_region_gte: {type: 2tnk, n: 1, x: 35, y: 24, radius: 2}}
    fail_condition: {after_ticks: 1700}
    max_turns: 20
  medium: *level
  hard: *level
