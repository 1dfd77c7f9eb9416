// The screen of one game: its header, mission, orders and outcome, and the keys.

import { drawBoard, resetZoom, zoomBy } from "./board.js";
import { drawBuilding, resetMenu } from "./building.js";
import { act, inTurn, known, moment, sameTurn } from "./connection.js";
import { button, capital, once, toolWord, typeWord, valueWord } from "./controls.js";
import { drawDock } from "./dock.js";
import { offerOf, start } from "./lobby.js";
import { cancel, endTurn, hand, selectAll, withdraw } from "./orders.js";
import { $, badge, el, fill, keepingFocus, meter } from "./page.js";

const OUTCOMES = { win: "You won", loss: "You lost", draw: "A draw" };
const GROUND = {
  vision: { open: "in sight", fogged: "seen before", unexplored: "unexplored", blocked: "blocked", water: "water", ore: "ore" },
  structured: { open: "explored", fogged: "partly unexplored", blocked: "blocked", water: "water", ore: "ore" },
  image: {},
};
const MOST_NAMED = 4;

let drawn = null; // the moment that is on the screen

const game = () => known.state.game;

export function showGame() {
  const { dealt } = known.state;
  const { cell, mission, situation, mode, orders, outcome, may_wait: mayWait } = game();
  const [before, now] = [drawn, moment()];
  drawn = now;
  if (before?.game !== now.game) {
    hand.selected = new Set();
    resetZoom();
    resetMenu();
    fill("mission", mission.text.split("\n").map(missionLine));
  }
  if (!sameTurn(before, now)) Object.assign(hand, { draft: null, found: new Map(), remark: "" });
  $("to-packs").hidden = Boolean(dealt);
  $("waiting").hidden = !mayWait;
  $("orders-card").hidden = Boolean(outcome);
  $("outcome").hidden = !outcome;
  $("dock").inert = Boolean(outcome);
  fill("pack", offerOf(cell.pack)?.title ?? cell.pack);
  fill("cell", [cell.level, `seed ${cell.seed}`, cell.fog_mode, cell.opponent && `against ${cell.opponent}`].filter(Boolean).join(" · "));
  fill("dealt", dealt && [meter(dealt[0] / dealt[1]), ` ${dealt[0]} of ${dealt[1]} played`]);
  fill("figures", figures(situation.figures).map(([name, value]) => el("div", el("dt", name), el("dd", value))));
  fill("key", Object.entries(GROUND[mode]).map(([kind, words]) => el("span", el(`i.${kind}`), words)));
  fill("news", situation.notices.map((notice) => el("p.notice", notice)));
  keepingFocus(() => {
    fill("orders", orders.length ? orders.map(orderLine) : el("p.quiet", "Your orders appear here, and are played when you end the turn. Earlier ones stand until they are done."));
    fill("outcome", outcome && ending());
    drawBuilding();
    drawDock();
  });
  drawBoard();
  if (!sameTurn(before, now)) $("this-turn").scrollTop = 0;
  else if (now.orders > before.orders) $("orders").lastChild.scrollIntoView({ block: "nearest" });
}

function missionLine(line) {
  const [, indent, lead, rest] = line.match(/^( *)(You (?:win|lose) when:)?(.*)$/s);
  const shown = el(indent ? "p.part" : "p", lead && el(lead.includes("win") ? "b.ok" : "b.refused", lead), rest);
  shown.style.paddingLeft = `${indent.length && 6 + 3 * indent.length}px`;
  return shown;
}

function figures({ "power made": made, used, ...others }) {
  return Object.entries({ ...others, ...(made && { "power used": `${used}/${made}` }) }).map(([name, value]) => [capital(name), value]);
}

function orderLine({ name, arguments: { unit_ids: units, target_x: x, target_y: y, target_id: target, item, ...others }, result }, index) {
  const words = [
    item && typeWord(item),
    units && (units.length > MOST_NAMED ? `${units.length} units` : units.join(", ")),
    ...Object.entries(others).map(([key, value]) => `· ${valueWord(key, value)}`),
    target && `→ ${target}`,
    x !== undefined && `→ (${x},${y})`,
  ];
  return el(
    "div.row",
    el("span", el("span.quiet", `${index + 1} `), el("b", toolWord(name)), " ", words.filter(Boolean).join(" "), result !== "ok" && el("p.refused", result)),
    button("remove", "×", once(() => withdraw(index)), { value: index, ariaLabel: `Remove order ${index + 1}` }),
  );
}

function ending() {
  const { id, cell, outcome, cause } = game();
  const levels = offerOf(cell.pack)?.levels ?? [];
  const nextLevel = levels[levels.indexOf(cell.level) + 1];
  const next = button("main", "Next game", once(() => inTurn(() => act("next", { game: id }))));
  const again = (name, label, changes) => button(name, label, once(() => start({ ...cell, ...changes })));
  const free = [
    nextLevel && again(outcome === "win" ? "main" : "other", `Try ${nextLevel}`, { level: nextLevel }),
    again(outcome === "win" ? "other" : "main", "Play again", {}),
    again("other", "Another seed", { seed: cell.seed + 1 }),
    button("other", "Another pack", once(() => (location.hash = "packs"))),
  ];
  return [el("h1", badge(outcome, OUTCOMES[outcome])), el("p", `${capital(cause)}.`), el("div.choices", known.state.dealt ? next : free)];
}

function read(title, text) {
  fill("reading-title", title);
  fill("reading-text", text);
  $("reading").showModal();
}

const wait = () => game().may_wait && $("turns").reportValidity() && endTurn(Number($("turns").value || 1));

const KEYS = {
  Enter: () => endTurn(1),
  w: wait,
  a: selectAll,
  Escape: cancel,
  Backspace: () => withdraw(game().orders.length - 1),
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const isTaken = event.target.closest(event.key === "Enter" ? "button, a, input, dialog" : "input, dialog");
  if (!action || isTaken || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!$("game").hidden && !game().outcome) action();
});
hand.onChange = showGame;
$("end-turn").onclick = once(() => endTurn(1));
$("wait").onclick = once(wait);
$("turns").onkeydown = (event) => {
  if (["Enter", "w"].includes(event.key) && !event.repeat) wait();
};
$("show-prompt").onclick = () => read("The system prompt", game().mission.system_prompt);
$("show-briefing").onclick = () => read("This turn’s briefing", game().briefing);
$("close-reading").onclick = () => $("reading").close();
$("reading").onclick = (event) => event.target === $("reading") && $("reading").close();
