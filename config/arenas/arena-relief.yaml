meta:
  id: arena-relief
  title: Relief columns
  capability: adversarial
  family: arenas
  decision: When to fight, given that fresh units are on their way to both sides.
draw:
  ground: {from: 0, to: 999999}
  x: {from: 8, to: 27}
  second: [{type: apc, n: 2}, {type: ftrk, n: 3}]
base_map:
  generator: rocky-arena
  width: 36
  height: 44
  seed: $(ground)
  rocks: 8
  rock_size: 6
  clearings: [{x: $(x - 6), y: 2, w: 13, h: 7}]
base:
  mirror: true
  agent: {faction: soviet}
  tools: [move_units, attack_unit, set_stance, stop]
  actors:
    - {type: barr, position: [$(x), 2]}
    - {type: 3tnk, position: [$(x), 7], count: 2, stance: 2}
    - {type: apc, position: [$(x + 3), 7], stance: 2}
    - {type: e1, position: [$(x - 3), 7], count: 5, stance: 2}
  scheduled_events:
    - tick: 450
      type: spawn_actors
      actors:
        - {type: $(second.type), owner: agent, position: [$(x + 4), 4], count: $(second.n)}
        - {type: e3, owner: agent, position: [$(x - 3), 4], count: 4}
    - tick: 900
      type: spawn_actors
      actors:
        - {type: 3tnk, owner: agent, position: [$(x + 4), 4], count: 2}
        - {type: e1, owner: agent, position: [$(x - 3), 4], count: 6}
    - tick: 1350
      type: spawn_actors
      actors:
        - {type: apc, owner: agent, position: [$(x + 4), 4], count: 2}
        - {type: e3, owner: agent, position: [$(x - 3), 4], count: 3}
levels:
  medium:
    description: >
      Each side has a camp and a small guard. Equal relief columns arrive beside both camps at the
      end of turns 5, 10 and 15. The map and the armies are the same when turned half round.
    max_turns: 24
