// Draws the board, and passes on its clicks and drags. All lengths are in cells unless named `px`.

import { known } from "./connection.js";
import { typeWord } from "./controls.js";
import { clicked, dragged, hand, selection, wanted } from "./orders.js";
import { $, fill } from "./page.js";

const DRAG_PX = 5;
const SMALLEST_RADIUS_PX = 6;
const LETTER_PX = 11;
const LARGEST_CELL_PX = 48;
const CIRCLE = /within (\d+(?:\.\d+)?) cells of (?:([^()\n]{1,24}) at )?\((\d+), ?(\d+)\)/g;
const RECTANGLE = /\((\d+),(\d+)\)-\((\d+),(\d+)\)/g;

let zoom = 1;
let px = 1; // the length of a pixel on the screen
let pressed = null;
let painted = null;

const game = () => known.state.game;
const radius = () => Math.max(0.48, SMALLEST_RADIUS_PX * px);
const footprint = (type) => game().mission.footprints[type] ?? [1, 1];
const actorsByName = () => new Map(game().situation.actors.filter((actor) => actor.cell).map((actor) => [actor.name, actor]));
const middle = ([x, y], [width, height] = [1, 1]) => [x + width / 2, y + height / 2];
const centre = (actor) => middle(actor.cell, footprint(actor.type));

function svg(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.filter(Boolean));
  return element;
}

const box = (name, [x, y], [width, height]) => svg(`rect.${name}`, { x, y, width, height });
const line = (name, [x1, y1], [x2, y2]) => svg(`line.${name}`, { x1, y1, x2, y2 });
const ring = (name, [cx, cy], r) => svg(`circle.${name}`, { cx, cy, r });
/** Scaled as a whole, since a browser will not set type in sizes below a pixel. */
const text = (name, [x, y], words) =>
  svg(`text.${name}`, { transform: `translate(${x} ${y}) scale(${px})`, "font-size": LETTER_PX }, words);

export function drawBoard() {
  const { frame, mode } = game();
  const { picture } = known;
  const [width, height] = [picture.width / frame.scale, picture.height / frame.scale];
  const room = $("window").getBoundingClientRect();
  px = 1 / (zoom * Math.min(room.width / width, room.height / height, LARGEST_CELL_PX));
  Object.assign($("sheet").style, { width: `${Math.floor(width / px)}px`, height: `${Math.floor(height / px)}px` });
  if (painted !== picture) Object.assign($("picture"), { width: picture.width, height: picture.height }).getContext("2d").drawImage(picture, 0, 0);
  painted = picture;
  $("sheet").dataset.mode = mode;
  $("sheet").dataset.wants = wanted()?.name ?? (selection().length ? "order" : "");
  $("board").setAttribute("viewBox", [-frame.left / frame.scale, -frame.top / frame.scale, width, height].join(" "));
  $("zoom-out").disabled = zoom === 1;
  $("zoom-in").disabled = 1 / px >= LARGEST_CELL_PX;
  const actors = actorsByName();
  fill("grid", mode !== "image" && grid(frame));
  fill("places", mode !== "image" && places(game().mission.text));
  fill("pieces", mode === "image" ? pointedOut() : pieces(actors));
  fill("plans", game().orders.map((order, index) => plan(order, index + 1, actors)));
  fill("pointer");
}

function grid({ width, height }) {
  const step = [5, 10, 20, 50, 100].find((cells) => cells / px >= 45);
  const marks = (length) => Array.from({ length: Math.ceil(length / step) - 1 }, (_, index) => (index + 1) * step);
  return [
    marks(width).map((x) => [line("rule", [x + 0.5, 0], [x + 0.5, height]), text("mark", [x + 0.5, 8 * px], `${x}`)]),
    marks(height).map((y) => [line("rule", [0, y + 0.5], [width, y + 0.5]), text("mark", [11 * px, y + 0.5], `${y}`)]),
  ];
}

/** The circles and rectangles whose cells the mission's own words give. */
function places(mission) {
  const circles = new Map([...mission.matchAll(CIRCLE)].map(([whole, r, label, x, y]) => [whole, { r: +r, label, cell: [+x, +y] }]));
  const labelled = Map.groupBy([...circles.values()].filter((each) => each.label), (each) => `${each.cell}`);
  const above = ({ r, cell: [x, y] }) => [x + 0.5, Math.max(y + 0.5 - Math.max(r, 0.5) - 8 * px, 8 * px)];
  return [
    [...circles.values()].map(({ r, cell }) => ring("place", middle(cell), Math.max(r, 0.5))),
    [...labelled.values()].map((here) => text("caption.named", above(here[0]), [...new Set(here.map((each) => each.label))].join(" "))),
    [...mission.matchAll(RECTANGLE)].map(([, left, top, right, bottom]) => box("place", [left, top], [right - left + 1, bottom - top + 1])),
  ];
}

/** A ring wherever the player found a selected actor, since the picture cannot show a selection. */
const pointedOut = () => [...new Set(selection().map((actor) => hand.found.get(actor.name)))].map((spot) => spot && ring("found", spot, 2 * radius()));

function pieces(actors) {
  const all = [...actors.values()];
  const stacks = [...Map.groupBy(all, (actor) => `${actor.building} ${actor.cell}`).values()];
  stacks.sort(([one], [other]) => other.building - one.building);
  const heading = all.map((actor) => {
    const prey = actors.get(actor.doing.split(" ").at(-1));
    return (actor.goal || prey) && line("standing", centre(actor), prey ? centre(prey) : middle(actor.goal));
  });
  return [heading, stacks.map(piece), captions(stacks)];
}

/** One marker for the units of a cell, or for a building. */
function piece(stack) {
  const actor = stack.find((each) => !each.own) ?? stack[0];
  const [x, y] = centre(actor);
  const r = radius();
  const [width, height] = actor.building ? footprint(actor.type).map((cells) => Math.max(cells, 9 * px)) : [2 * r, 2 * r];
  const corner = [x - width / 2, y - height / 2];
  const diamond = () => svg("path.body", { d: `M${x} ${y - 1.2 * r}l${1.2 * r} ${1.2 * r}l${-1.2 * r} ${1.2 * r}l${-1.2 * r} ${-1.2 * r}z` });
  const health = Math.min(...stack.map((each) => each.health)) / 100;
  const bar = (name, share) => health < 1 && box(name, [corner[0], corner[1] - 5 * px], [width * share, 3 * px]);
  const chosen = stack.some((each) => hand.selected.has(each.name));
  return svg(
    `g.${actor.own ? "own" : "enemy"}${chosen ? ".selected" : ""}`,
    { "data-type": actor.type },
    svg("title", {}, stack.map((each) => `${typeWord(each.type)} ${each.name} (${each.cell}) ${each.health}% ${each.doing}`).join("\n")),
    actor.building ? box("body", corner, [width, height]) : actor.own ? ring("body", [x, y], r) : diamond(),
    stack.length > 1 && text("count", [x, y], `${stack.length}`),
    bar("wound", 1),
    bar("health", health),
  );
}

/** Each marker's type, wherever it would cover no other marker or caption. */
function captions(stacks) {
  const slot = (x, y) => `${Math.floor(x / px / 6)} ${Math.floor(y / px / 6)}`;
  const slots = ([x, y], letters) => [-3, 3].flatMap((down) =>
    Array.from({ length: letters + 1 }, (_, index) => slot(x + (index - letters / 2) * 6 * px, y + down * px)));
  const taken = new Set(stacks.filter(([actor]) => !actor.building).flatMap(([actor]) => slots(centre(actor), 1)));
  return stacks.map(([actor]) => {
    const [x, y] = centre(actor);
    const [aside, below] = [radius() + (3 * actor.type.length + 4) * px, radius() + 8 * px];
    const spots = [[x, y + below], [x + aside, y], [x - aside, y], [x, y - below - 3 * px]];
    if (actor.building && footprint(actor.type)[0] > 1) spots.unshift([x, y]);
    const place = spots.find((each) => !slots(each, actor.type.length).some((key) => taken.has(key)));
    for (const key of place ? slots(place, actor.type.length) : []) taken.add(key);
    return place && text("caption", place, actor.type);
  });
}

/** A pending order: lines from its units to its numbered target, as far as their places are known. */
function plan({ name, arguments: given, result }, number, actors) {
  const place = (actor) => (actors.has(`${actor}`) ? centre(actors.get(`${actor}`)) : hand.found.get(`${actor}`));
  const isOwn = game().situation.actors.some((actor) => actor.own && actor.name === `${given.target_id}`);
  const cell = "target_x" in given && [given.target_x, given.target_y];
  const size = name === "place_building" ? footprint(given.item) : undefined;
  const goal = cell ? middle(cell, size) : place(given.target_id);
  const starts = (given.unit_ids ?? []).map(place).filter(Boolean);
  const tone = result.startsWith("refused") ? "void" : given.target_id && !isOwn ? "hostile" : "peaceful";
  const spot = goal ?? starts[0];
  return spot && svg(
    `g.${tone}`,
    {},
    ...(goal ? starts.map((start) => line("route", start, goal)) : []),
    size ? box("site", cell, size) : ring("goal", spot, radius() + 3 * px),
    text("caption", cell ? spot : [spot[0] + radius() + 8 * px, spot[1] - radius() - 4 * px], `${number}`),
  );
}

function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform($("board").getScreenCTM().inverse());
  return { x, y };
}

function cellAt({ x, y }) {
  const { width, height } = game().frame;
  return x >= 0 && y >= 0 && x < width && y < height ? [Math.floor(x), Math.floor(y)] : null;
}

/** The box from where the button went down, once the pointer has moved far enough to mean one. */
function dragBox({ x, y }) {
  if (!pressed || Math.hypot(x - pressed.x, y - pressed.y) < DRAG_PX * px) return null;
  return { left: Math.min(x, pressed.x), top: Math.min(y, pressed.y), right: Math.max(x, pressed.x), bottom: Math.max(y, pressed.y) };
}

function hover(event) {
  const point = pointOf(event);
  const [cell, drag] = [cellAt(point), dragBox(point)];
  const placing = wanted()?.name === "target_x" && hand.draft.values.item;
  if (drag) fill("pointer", box("drag", [drag.left, drag.top], [drag.right - drag.left, drag.bottom - drag.top]));
  else fill("pointer", cell && (placing ? box("site", cell, footprint(placing)) : box("hovered", cell, [1, 1])));
  fill("coordinates", cell && game().mode !== "image" && `(${cell})`);
}

/** Zoom by a factor, keeping in place the middle of the window, or a pointer's position. */
export function zoomBy(factor, event) {
  if (factor > 1 && $("zoom-in").disabled) return;
  const room = $("window").getBoundingClientRect();
  const fixed = event ?? { clientX: room.x + room.width / 2, clientY: room.y + room.height / 2 };
  const before = pointOf(fixed);
  zoom = Math.max(1, zoom * factor);
  drawBoard();
  const after = pointOf(fixed);
  $("window").scrollBy((before.x - after.x) / px, (before.y - after.y) / px);
}

export const resetZoom = () => (zoom = 1);

$("board").onpointerdown = (event) => {
  if (event.button !== 0) return;
  pressed = pointOf(event);
  $("board").setPointerCapture(event.pointerId);
};
$("board").onpointermove = hover;
$("board").onpointerleave = () => ["pointer", "coordinates"].forEach((id) => fill(id));
$("board").onpointerup = (event) => {
  const point = pointOf(event);
  const [drag, began] = [dragBox(point), pressed];
  pressed = null;
  if (game().outcome || !(began || event.button === 2)) return;
  if (drag) dragged(drag, event.shiftKey);
  else clicked({ ...point, reach: 1.25 * radius() }, cellAt(point), { adding: event.shiftKey, ordering: event.button === 2 });
};
$("board").oncontextmenu = (event) => event.preventDefault();
$("board").onwheel = (event) => {
  if (!event.ctrlKey) return; // which a pinch sets too
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15, event);
};
$("zoom-in").onclick = () => zoomBy(1.5);
$("zoom-out").onclick = () => zoomBy(1 / 1.5);
new ResizeObserver(() => known.state?.game && !$("game").hidden && drawBoard()).observe($("field"));
