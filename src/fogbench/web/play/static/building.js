// The build menu and the production queue.

import { known } from "./connection.js";
import { button, once, typeWord } from "./controls.js";
import { begin, hand, isForbidden, toolNamed } from "./orders.js";
import { $, el, fill, keepingFocus, meter } from "./page.js";

const QUEUES = { Building: "Base", Defense: "Defence", Infantry: "Infantry", Vehicle: "Vehicles", Aircraft: "Air", Ship: "Sea" };

const game = () => known.state.game;
const pending = (tool, item) => game().orders.filter((order) => order.name === tool && order.arguments.item === item).length;

let shownQueue = null;

/** Open the menu at the first item that the mission names, or else at the buildings. */
export function resetMenu() {
  const { buildable, text } = game().mission;
  const words = new Set(text.match(/\w+/g));
  const named = buildable.find((row) => words.has(row.item) && isOpen(row));
  shownQueue = named?.queue ?? queues()[0];
}

const queues = () => Object.keys(QUEUES).filter((queue) => game().mission.buildable.some((row) => row.queue === queue));
const owns = (type) => game().situation.actors.some((actor) => actor.own && actor.type === type);
const isOpen = (row) => row.needs.every((choice) => choice.some(owns));

export function drawBuilding() {
  const { mission, situation, outcome } = game();
  const rows = mission.buildable.filter((row) => row.queue === shownQueue);
  const tab = (queue) => button("tab", QUEUES[queue], () => {
    shownQueue = queue;
    keepingFocus(drawBuilding);
  }, { value: queue, ariaCurrent: queue === shownQueue });
  $("build-card").hidden = Boolean(outcome) || !(mission.buildable.length || situation.production.length);
  fill("queues", el("h2", "Build"), queues().map(tab));
  fill("menu", rows.filter(isOpen).map((row) => entry("item", row)), rows.filter((row) => !isOpen(row)).map((row) => entry("item.locked", row)));
  fill("jobs", [...Map.groupBy(situation.production, ([item, state]) => `${item} ${state === "ready"}`).values()].map(job));
}

function entry(name, { item, queue, cost, power, needs }) {
  const ordered = pending("build", item);
  const needed = needs.map((choice) => choice.join(" or ")).join(", ");
  const label = [el("span", typeWord(item)), ordered > 0 && el("b", `+${ordered}`), el("i", cost)];
  const title = [`${typeWord(item)}: ${queue} queue`, `costs ${cost}`, power && `power ${power}`, needed && `needs ${needed}`];
  return button(isForbidden("build") ? `${name}.forbidden` : name, label, () => begin("build", { item }), { value: item, title: title.filter(Boolean).join("; ") });
}

/** One line for the queued items of a type, or for those of them that are ready. */
function job(entries) {
  const [item, state] = entries[0];
  const placeable = state === "ready" && item in game().mission.footprints && toolNamed("place_building");
  const place = button("main", "Place", () => begin("place_building", { item }), {
    value: `place ${item}`,
    disabled: pending("place_building", item) >= entries.length,
    ariaPressed: hand.draft?.values.item === item,
  });
  const drop = button("remove", "×", once(() => begin("cancel_production", { item })), { value: `cancel ${item}`, ariaLabel: `Cancel ${item}` });
  return el(
    "div.row",
    el("span", typeWord(item), entries.length > 1 && ` ×${entries.length}`),
    placeable ? place : [meter(state === "ready" ? 1 : parseInt(state) / 100), el("span.quiet", state)],
    toolNamed("cancel_production") && drop,
  );
}
