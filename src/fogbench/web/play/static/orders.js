// Turns the player's clicks into tool calls, by asking for each argument in a tool's schema.

import { act, inTurn, known, lookAt, moment, sameTurn } from "./connection.js";

/** What a click on each kind of thing means: the first of these tools that is allowed. */
const GESTURES = {
  enemy: ["attack_unit"],
  ground: ["move_units", "attack_move"],
  ore: ["harvest"],
  rally: ["set_rally_point"],
};
/** The tool that a specialist uses on an enemy building. */
const RAIDS = { e6: "capture_actor", tanya: "c4_detonate", spy: "infiltrate", thf: "infiltrate" };
/** The optional argument that each superweapon has no use for. */
const UNUSED = { mslo: "target_id", iron: "target_x" };

export const hand = {
  selected: new Set(),
  draft: null, // { tool, values, candidates }: a call that still lacks an argument
  found: new Map(), // the point at which a click or drag of this turn found each name
  remark: "",
  onChange: () => {},
};

const game = () => known.state.game;
export const toolNamed = (name) => game().mission.tools.find((tool) => tool.name === name);
export const isForbidden = (name) => game().mission.forbidden_tools.includes(name);
export const gesture = (kind) => GESTURES[kind].find((name) => toolNamed(name) && !isForbidden(name));
export const selection = () => game().situation.actors.filter((actor) => actor.own && hand.selected.has(actor.name));
export const producers = () => selection().filter((actor) => game().mission.producers.includes(actor.type));
const names = (actors) => actors.map((actor) => actor.name);

function change(changes) {
  Object.assign(hand, { remark: "" }, changes);
  hand.onChange();
}

/** Select these names. With `adding`, add them, or take them out if all are in already. */
export function select(chosen, adding = false) {
  const kept = adding ? [...hand.selected] : [];
  const removing = adding && chosen.every((name) => hand.selected.has(name));
  change({ selected: new Set(removing ? kept.filter((name) => !chosen.includes(name)) : [...kept, ...chosen]), draft: null });
}

export const selectAll = () => select(names(game().situation.actors.filter((actor) => actor.own && !actor.building)));
export const cancel = () => (hand.draft ? change({ draft: null }) : select([]));

/** The argument that the draft needs next. `target_x` stands for a cell. */
export function wanted() {
  if (!hand.draft) return null;
  const { tool, values } = hand.draft;
  const { properties, required } = tool.parameters;
  const name = Object.keys(properties).find((each) => !(each in values) && each !== "target_y" && each !== UNUSED[values.kind]);
  return name ? { name, schema: properties[name], optional: !required.includes(name) } : null;
}

/** Begin a call for the selection. It is sent as soon as it lacks nothing. */
export function begin(name, values = {}) {
  const tool = toolNamed(name);
  hand.draft = { tool, values: "unit_ids" in tool.parameters.properties ? { unit_ids: names(selection()) } : {} };
  supply(values);
}

export function supply(values) {
  const { tool } = hand.draft;
  hand.draft = { tool, values: { ...hand.draft.values, ...values } };
  if (wanted()) return change({});
  send(tool.name, hand.draft.values);
  change({ draft: null });
}

/** Add an order. One that only gives the same units another target takes the earlier one's place. */
function send(name, values) {
  const given = moment();
  const units = (call) => String(call.unit_ids?.map(String).sort());
  const aimed = values.unit_ids && ("target_x" in values || "target_id" in values);
  inTurn(() => {
    const replaces = game().orders.findIndex((order) => aimed && order.name === name && units(order.arguments) === units(values));
    return act("order", { at: latest(given), name, arguments: typed(name, values), replaces: replaces < 0 ? null : replaces });
  });
}

/** Names as numbers, where the schema wants numbers. */
function typed(name, values) {
  const cast = (value, schema) =>
    Array.isArray(value) ? value.map((each) => cast(each, schema.items)) : schema.type === "integer" ? Number(value) : value;
  const { properties } = toolNamed(name).parameters;
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, cast(value, properties[key])]));
}

/** The moment of a gesture, counting the orders that this tab has sent since. */
const latest = (given) => (sameTurn(given, moment()) ? moment() : given);

export function withdraw(index) {
  const at = moment();
  if (index >= 0) inTurn(() => act("withdraw", { at, index }));
}

export function endTurn(turns) {
  const given = moment();
  // Twice in turn, to come after the order of a click that is still being looked up.
  inTurn(() => inTurn(() => sameTurn(given, moment()) && act("end", { at: moment(), turns })));
}

async function find(action, body, point) {
  const found = await lookAt(action, body);
  for (const name of [...found.own, ...found.enemies]) hand.found.set(name, point);
  return found;
}

export function dragged(box, adding) {
  const given = moment();
  const middle = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  inTurn(async () => select((await find("drag", { at: latest(given), ...box }, middle)).own, adding));
}

/** A click on the board. `ordering` is for the right button, which never selects. */
export function clicked(point, cell, { adding, ordering }) {
  const given = moment();
  inTurn(async () => {
    const target = cell && { target_x: cell[0], target_y: cell[1] };
    const need = wanted()?.name;
    if (need && ordering) return cancel();
    if (need === "target_x") return target && supply(target);
    const found = await find("click", { at: latest(given), ...point }, [point.x, point.y]);
    if (need === "target_id") return aim([...found.enemies, ...found.own]);
    if (found.own.length && !ordering && !(found.enemies.length && selection().length)) return select(found.own, adding);
    if (adding) return;
    if (!selection().length) return change({ remark: "Select something of yours first." });
    if (found.enemies.length) return attack(found.enemies);
    if (target) go(target, found.ore);
  });
}

/** Give the draft its target, or let the player choose among several. */
export function aim(candidates) {
  if (candidates.length === 1) supply({ target_id: candidates[0] });
  else if (candidates.length) change({ draft: { ...hand.draft, candidates } });
  else change({ remark: "Nothing is there." });
}

export function attack(enemies) {
  const raids = new Set(selection().map((actor) => RAIDS[actor.type]));
  const [raid] = raids;
  const isBuilding = (name) => name.match(/^enemy-(.*)-\d+$/)?.[1] in game().mission.footprints
    || game().situation.actors.some((actor) => actor.name === name && actor.building);
  const raiding = raids.size === 1 && toolNamed(raid) && !isForbidden(raid) && enemies.every(isBuilding);
  const tool = raiding ? raid : gesture("enemy");
  if (!tool) return change({ remark: "A click cannot attack here: choose a tool." });
  begin(tool);
  aim(enemies);
}

function go(target, onOre) {
  const units = selection().filter((actor) => !actor.building);
  const gatherers = onOre && gesture("ore") ? units.filter((unit) => unit.type === "harv") : [];
  const others = units.length ? units.filter((unit) => !gatherers.includes(unit)) : producers();
  const tool = gesture(units.length ? "ground" : "rally");
  if (gatherers.length) begin(gesture("ore"), { unit_ids: names(gatherers), ...target });
  if (others.length && tool) begin(tool, { unit_ids: names(others), ...target });
  else if (!units.length) select([]);
  else if (others.length) change({ remark: "A click cannot send these anywhere: choose a tool." });
}
