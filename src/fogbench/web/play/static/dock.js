// Below the board: what a click will do, the player's forces, and a button for each tool.

import { known } from "./connection.js";
import { button, once, toolWord, typeWord, valueWord } from "./controls.js";
import { aim, attack, begin, cancel, gesture, hand, isForbidden, producers, select, selectAll, selection, supply, wanted } from "./orders.js";
import { $, el, fill } from "./page.js";

/** Tools that have controls of their own. */
const ELSEWHERE = ["observe", "build", "cancel_production", "place_building"];
const MOST_BUTTONS = 12;

const game = () => known.state.game;

export function drawDock() {
  const groups = Map.groupBy(game().situation.actors, (actor) => `${actor.own} ${actor.type}`);
  const tools = game().mission.tools.filter((tool) => !ELSEWHERE.includes(tool.name) || (tool.name === "build" && !game().mission.buildable.length));
  fill("hint", hand.remark && el("b.remark", hand.remark), game().outcome ? "The game is over." : hand.draft ? question() : advice());
  $("hint").classList.toggle("asking", Boolean(hand.draft));
  const hasUnits = game().situation.actors.some((actor) => actor.own && !actor.building);
  fill("roster", hasUnits && button("all", "All units", selectAll, { title: "A" }), [...groups.values()].map(group));
  fill("tools", tools.map(toolButton));
}

function advice() {
  const chosen = selection();
  if (!chosen.length) {
    const what = game().mode === "image" ? "a marker of yours (not its label)" : "something of yours";
    return el("span", `Click ${what}, or drag a box, to select. Shift adds.`);
  }
  const mobile = chosen.some((actor) => !actor.building);
  const clicks = [
    mobile ? gesture("ground") && "the ground to move" : producers().length && gesture("rally") && "the ground to set a rally point",
    gesture("enemy") && mobile && (game().mode === "image" ? "an enemy’s marker to attack" : "an enemy to attack"),
    gesture("ore") && chosen.some((actor) => actor.type === "harv") && "ore to harvest",
  ].filter(Boolean);
  const how = clicks.length ? `Click ${clicks.join(", ")}, or a tool.` : "Choose a tool.";
  const who = chosen.length === 1 ? `${typeWord(chosen[0].type)}${chosen[0].doing && `, ${chosen[0].doing}`}.` : `${chosen.length} selected.`;
  return [el("b", who), el("span", how), button("link", "Clear", cancel, { title: "Esc" })];
}

/** Ask for the argument that the draft lacks. */
function question() {
  const { name, schema, optional } = wanted();
  const { tool, values, candidates } = hand.draft;
  const choice = (value, label) => button("choice", label, () => supply({ [name]: value }));
  const titled = (actor) => {
    const listed = game().situation.actors.find((each) => each.name === actor && each.cell);
    return listed ? `${listed.type} ${actor} ${listed.health}%` : actor;
  };
  let asked;
  if (candidates) asked = ["which one?", candidates.map((each) => choice(each, titled(each)))];
  else if (name === "target_id") asked = "click its target.";
  else if (name === "target_x") asked = values.item ? `click where the top left of the ${typeWord(values.item)} goes.` : "click a cell.";
  else asked = valuesOf(name, schema)?.map((value) => choice(value, valueWord(name, value))) ?? field(name, schema);
  return [el("b", `${toolWord(tool.name)}:`), asked, optional && choice(undefined, "Skip"), button("link", "Cancel", cancel, { title: "Esc" })];
}

/** Every value that an argument can take, if they are few. */
function valuesOf(name, { type, minimum, maximum, enum: listed }) {
  const items = game().mission.buildable.map((row) => row.item);
  if (name === "item" && items.length) return items;
  if (type === "boolean") return [true, false];
  if (maximum - minimum < MOST_BUTTONS) return Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index);
  return listed;
}

function field(name, { type, minimum = 0 }) {
  const input = Object.assign(el("input"), type === "string" ? {} : { type: "number", value: minimum });
  const given = () => supply({ [name]: type === "string" ? input.value : input.valueAsNumber });
  return [el("label", `${name} `, input), button("choice", "OK", given)];
}

/** The actors of one type. A click on one does what a click on its marker would. */
function group(actors) {
  const { own, type } = actors[0];
  const pick = (some) => (event) => {
    const chosen = some.map((actor) => actor.name);
    if (wanted()?.name === "target_id") aim(chosen);
    else if (own) select(chosen, event.shiftKey);
    else if (selection().length) attack(chosen);
  };
  const chip = (actor) => button(
    actor.doing && actor.doing !== "idle" ? "chip.at-work" : "chip",
    [actor.name, actor.health < 100 && el("i", ` ${actor.health}%`)],
    pick([actor]),
    { value: actor.name, title: `${typeWord(type)} ${actor.doing}`, ariaPressed: hand.selected.has(actor.name) },
  );
  const heading = button("group", own ? type : `enemy ${type}`, pick(actors), { title: typeWord(type) });
  const namesItsType = actors.length === 1 && actors[0].name.startsWith(type);
  const [first, ...others] = actors.map(chip);
  return [el(`span.${own ? "own" : "enemy"}`, !namesItsType && heading, first), others];
}

function toolButton({ name, description, parameters }) {
  const lacksUnits = "unit_ids" in parameters.properties && !selection().length;
  return button(`tool${isForbidden(name) ? ".forbidden" : ""}`, toolWord(name), once(() => begin(name)), {
    value: name,
    title: `${name}${isForbidden(name) ? " (forbidden)" : ""}: ${description}`,
    disabled: lacksUnits,
    ariaPressed: hand.draft?.tool.name === name,
  });
}
