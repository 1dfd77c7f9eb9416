// The list of cells. All rows are held in memory, and one page of them is drawn.

import { $, amend, badge, complain, count, el, fill, keepingFocus, keyed, link, meter, place, player, share } from "./page.js";
import { IS_SITE, api } from "./source.js";

const PAGE = 100;
const REFRESH_MS = 4000;
const FILTERS = { run: "runs", model: "models", opponent: "opponents", seat: "seats", pack: "packs", level: "levels", seed: "seeds", fog: "fog modes", outcome: "outcomes" };
const COLUMNS = ["pack", "model", "opponent", "seat", "level", "seed", "fog", "outcome", "score", "turns", "tokens", "run"];
const NUMBERS = new Set(["seat", "seed", "score", "turns", "tokens"]);
const ORDER = ["easy", "medium", "hard", "win", "draw", "loss", "running", "partial", "failed", "refused"];
const natural = new Intl.Collator("en", { numeric: true }).compare;

let listing, timer;
let unused = new Set(); // the columns and filters that would tell no rows apart

const distinct = (values) =>
  [...new Set(values)].sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b) || natural(a, b));

export async function showList() {
  clearTimeout(timer);
  if ($("list").hidden) return;
  if (listing) (offerChoices(), draw());
  const started = performance.now();
  try {
    listing = await api("cells");
    if ($("list").hidden) return;
    complain(null);
    offerChoices();
    draw();
  } catch (error) {
    if (!$("list").hidden) complain(error);
  }
  clearTimeout(timer);
  if (!IS_SITE) timer = setTimeout(showList, Math.max(REFRESH_MS, 20 * (performance.now() - started)));
}

function offerChoices() {
  const severalRuns = listing.rows.some((row) => row.run !== listing.rows[0].run);
  const matches = listing.rows.some((row) => row.seat);
  unused = new Set([...(severalRuns ? [] : ["run"]), ...(matches ? [] : ["opponent", "seat"])]);
  for (const [name, plural] of Object.entries(FILTERS)) {
    const values = listing.rows.map((row) => String(row[name] ?? ""));
    if (name === "outcome") values.push(...new Set(listing.rows.map((row) => row.mark)));
    const choices = distinct([...values, place()[name] ?? ""]).filter(Boolean);
    const select = document.querySelector(`[name=${name}]`);
    select.hidden = unused.has(name) && !place()[name];
    if (String(choices) === select.dataset.choices) continue; // an open menu stays open
    select.dataset.choices = choices;
    select.replaceChildren(new Option(`All ${plural}`, ""), ...choices.map((value) => new Option(name === "seat" ? `Seat ${value}` : value, value)));
  }
}

function matching(state) {
  const wanted = Object.keys(FILTERS).filter((name) => state[name]);
  const typed = (state.text ?? "").toLowerCase().replace(/\b(seed|seat|repeat)\s+(\d+)\b/g, "$1=$2;");
  const words = typed.split(/\s+/).filter(Boolean);
  const fits = (row, name) => String(row[name]) === state[name] || (name === "outcome" && row.mark === state[name]);
  const text = (row) =>
    (row.text ??= [row.id, row.model, row.opponent, row.title, row.outcome, row.mark, row.error, row.cause, `seed=${row.seed};`, `seat=${row.seat};`, `repeat=${row.repeat ?? 1};`].join(" ").toLowerCase());
  return listing.rows.filter(
    (row) => wanted.every((name) => fits(row, name)) && words.every((word) => text(row).includes(word)),
  );
}

/** Rows without a value come last in either direction. Ties keep the order by pack and level. */
function sorted(rows, column, direction) {
  const by = (name) => {
    if (NUMBERS.has(name)) return (a, b) => a[name] - b[name];
    const ranks = new Map(distinct(rows.map((row) => row[name])).map((value, rank) => [value, rank]));
    return (a, b) => ranks.get(a[name]) - ranks.get(b[name]);
  };
  const [chosen, pack, level, seed] = [column, "pack", "level", "seed"].map(by);
  return rows.sort(
    (a, b) =>
      (a[column] === null) - (b[column] === null) ||
      direction * chosen(a, b) || pack(a, b) || level(a, b) || seed(a, b),
  );
}

const draw = () => keepingFocus(drawPage);

function drawPage() {
  const state = place();
  const column = COLUMNS.includes(state.sort) ? state.sort : "pack";
  const direction = state.order === "down" ? -1 : 1;
  const rows = sorted(matching(state), column, direction);
  const pages = Math.max(1, Math.ceil(rows.length / PAGE));
  const page = Math.min(Math.max(parseInt(state.page) || 1, 1), pages);
  const first = (page - 1) * PAGE;
  const shown = rows.slice(first, first + PAGE);

  document.title = `${listing.name} · fogbench`;
  for (const field of $("filters").children) field.value = state[field.name] ?? "";
  fill("run", listing.name);
  $("report").hidden = !listing.has_report;
  fill("totals", totals(rows));
  fill("columns", COLUMNS.filter((name) => !unused.has(name)).map((name) => heading(name, name === column && direction)));
  fill("rows", shown.map(line));
  fill("count", rows.length ? `${count(first + 1)}–${count(first + shown.length)} of ${count(rows.length)} cells` : "No cells match");
  for (const [id, target] of [["previous-page", page - 1], ["next-page", page + 1]]) {
    $(id).disabled = target < 1 || target > pages;
    $(id).onclick = () => (change({ page: target }), scrollTo(0, 0));
  }
}

function totals(rows) {
  const counts = new Map();
  for (const { outcome } of rows) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return [
    distinct(counts.keys()).map((outcome) => badge(outcome, `${count(counts.get(outcome))} ${outcome}`)),
    listing.waiting && badge("waiting", `${count(listing.waiting)} not begun`),
  ];
}

function heading(name, direction) {
  const button = keyed(`sort ${name}`, el("button", name));
  button.onclick = () => change({ sort: name, order: direction === 1 ? "down" : null });
  const cell = el(NUMBERS.has(name) ? "th.number" : "th", button);
  if (direction) cell.ariaSort = direction === 1 ? "ascending" : "descending";
  return cell;
}

function line(row) {
  const open = Object.assign(keyed(row.id, el("a", row.pack)), { href: link({ cell: row.id, turn: 1 }) });
  const element = el(
    "tr",
    el("td", open, el("span.quiet", row.title), row.outcome !== "win" && row.cause && el("p.quiet", row.cause)),
    el("td.name", player(row.model, row.outside)),
    !unused.has("opponent") && el("td.name.opponent", player(row.opponent, row.opponent_outside)),
    !unused.has("seat") && el("td.number.seat", count(row.seat)),
    el("td", row.level),
    el("td.number.seed", row.repeat !== null && el("span.quiet", `(repeat ${row.repeat})`), String(row.seed)),
    el("td", row.fog),
    el("td.outcome", badge(row.outcome), row.mark && badge(row.mark)),
    el("td.number.score", row.score !== null && meter(row.score), share(row.score)),
    el("td.number.turns", count(row.turns)),
    el("td.number.tokens", row.tokens ? count(row.tokens) : "–"),
    !unused.has("run") && el("td.name", row.run),
  );
  element.title = row.error || row.note;
  element.onclick = (event) => void (event.target === open || open.click());
  return element;
}

function change(changes) {
  amend({ page: null, ...changes });
  if (listing) draw();
}

$("filters").addEventListener("input", ({ target }) => change({ [target.name]: target.value || null }));
