// Free play: the packs, ladders and arenas to choose from.

import { act, inTurn, known } from "./connection.js";
import { button, capital, once } from "./controls.js";
import { $, el, fill } from "./page.js";

const FIRST_PICK = "coordination-three-posts";
const SHELVES = {
  Arenas: "A match against",
  Ladders: "One kind of puzzle, harder with each rung. The seed draws a new one.",
  Packs: "Missions, each about one decision.",
};

const opponent = Object.assign(el("select"), { id: "opponent", ariaLabel: "Opponent" });
const option = (value) => new Option(value.replace("builtin/", ""), value);
const shelfOf = (offer) => (offer.needs_opponent ? "Arenas" : offer.levels[0].startsWith("rung") ? "Ladders" : "Packs");

export const offerOf = (pack) => known.choices.offers.find((offer) => offer.pack === pack);

export function start({ pack, level, seed, fog_mode, opponent }) {
  inTurn(async () => {
    await act("start", { pack, level, seed, fog_mode, opponent });
    location.hash = "";
  });
}

export function showLobby() {
  const { offers, fog_modes: fogModes, opponents } = known.choices;
  const { game } = known.state;
  if (!opponent.length) {
    opponent.append(...opponents.map(option));
    fill("fog-mode", fogModes.map(option));
    $("fog-mode").value = "vision";
  }
  const first = offerOf(FIRST_PICK) ?? offers[0];
  const unfinished = game && !game.outcome;
  fill(
    "first-pick",
    el("p", el("b", "New here? "), `Try ${first.title}, which takes a minute: select units, click where they go, and end the turn.`),
    unfinished && button("main", `Back to ${offerOf(game.cell.pack).title}`, () => (location.hash = "")),
    levelButton(unfinished ? "other" : "main", `Play ${first.title}`, first, first.levels[0]),
  );
  showOffers();
}

function showOffers() {
  const sought = $("search").value.trim().toLowerCase();
  const found = known.choices.offers.filter((offer) => `${offer.pack} ${offer.title}`.toLowerCase().includes(sought));
  const shelves = Object.entries(SHELVES).map(([name, about]) => {
    const offers = found.filter((offer) => shelfOf(offer) === name);
    return offers.length && [el("h2", name, el("span", about), name === "Arenas" && opponent), el("div.shelf", offers.map(card))];
  });
  fill("offers", found.length ? shelves : el("h2", "No pack has those words"));
}

function card(offer) {
  const label = (level) => (offer.levels.length === 1 ? "Play" : capital(level.replace("rung", "")));
  return el(
    "div.offer.card",
    el("p", el("b", offer.title), " ", el("span.quiet", offer.pack)),
    el("div.choices", offer.levels.map((level) => levelButton("level", label(level), offer, level))),
  );
}

function levelButton(name, label, { pack, needs_opponent: isMatch }, level) {
  const chosen = () => ({ pack, level, seed: Number($("seed").value), fog_mode: $("fog-mode").value, opponent: isMatch ? opponent.value : "" });
  return button(name, label, once(() => $("seed").reportValidity() && start(chosen())), { value: `${pack}:${level}`, title: `${pack}, ${level}` });
}

$("search").oninput = showOffers;
