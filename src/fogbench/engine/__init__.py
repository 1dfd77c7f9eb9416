"""The real-time-strategy simulation. It knows nothing of packs, models or files.

Each mechanic is a module of `sim/`. `NUMBA_DISABLE_JIT=1` runs them as plain Python, for a
debugger. A change of behaviour fails a test until `RULES_VERSION` is raised.

The rules follow recordings of OpenRA-Rust. No recording settles these, so it may differ in them:

- Ships and aircraft on stance 3 chase a target, but do not go looking for one.
- Bots treat an `mcv` as a vehicle.
- A kill in the first frame shows from the first turn's end.
- A target that boards, deploys, is sold or is used up does not free its attackers.
- A dead shooter's projectile reveals five cells where it lands, as a shooter shows five.
- One's own actors that a nuke destroys count as kills.
- Water under a building is still water when the building goes.
- A lost building raises no `own_unit_destroyed`.
- A second superweapon of a kind adds no second charge.
- A fractional build speed is exact over time, to a thousandth.
- A mine lays no ore under a starting building, and harvesters ignore ore that is built over. Ore
  beyond the storage is lost.
- A placement, rally point, harvest, flight or superweapon aimed off the map is refused, and so is
  deploying in the first row or column.
- A path of more than 4 * (width + height) steps is planned again after that many.
"""
