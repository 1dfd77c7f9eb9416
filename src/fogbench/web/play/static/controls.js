// Buttons, and the words on them.

import { known } from "./connection.js";
import { el, keyed } from "./page.js";

const TOOL_WORDS = { move_units: "move", attack_unit: "attack", capture_actor: "capture", c4_detonate: "C4", place_building: "place" };
const VALUE_WORDS = {
  stance: ["Never fire", "Fire once hit", "Fire in range", "Hunt"],
  kind: { mslo: "Nuke (mslo)", iron: "Shield (iron)", pdox: "Teleport (pdox)" },
};

export function button(name, label, onClick, properties = {}) {
  const made = Object.assign(el(`button.${name}`, label), { onclick: onClick }, properties);
  return keyed(`${name} ${made.value || made.textContent}`, made);
}

/** A click handler that ignores the second click of a double click. */
export const once = (handler) => (event) => event.detail > 1 || handler(event);

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const toolWord = (tool) => capital(TOOL_WORDS[tool] ?? tool.replaceAll("_", " "));
export const valueWord = (argument, value) => VALUE_WORDS[argument]?.[value] ?? `${value}`;
export const typeWord = (type) => `${type} ${known.state.game.mission.titles[type] ?? ""}`.trim();
