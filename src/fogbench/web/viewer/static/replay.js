// One cell: stepping through its turns, and following it while it runs.

import { $, amend, badge, complain, el, fill, keepingFocus, link, place, player, share } from "./page.js";
import { matchLegend, seatButtons } from "./match.js";
import { decided, ending, literal, seen } from "./panels.js";
import { IS_SITE, address, api } from "./source.js";

const FOLLOW_MS = 1000;
const PLAY_MS = 800;
const FINISHED = ["win", "loss", "draw"];
const MARKS = { refusal: "order refused", loss: "units lost", wait: "waited", winnable: "still winnable" };

let details, timer, playing;
let number = 1;
let lacksImage = false;
let visit = 0; // answers that arrive after the reader has moved on are dropped
let step = 0;

export function showReplay() {
  details = null;
  pause();
  number = parseInt(place().turn) || 1;
  follow(++visit);
}

/** Show a seat of this match at the same turn, without leaving the page. */
function takeSeat(cell) {
  pause();
  amend({ cell, board: null });
  if (cell === details.row.id) go(number);
  else follow(++visit);
}

async function follow(mine) {
  clearTimeout(timer);
  let { cell } = place();
  const left = () => mine !== visit || place().cell !== cell;
  if (cell === undefined || left()) return;
  try {
    const latest = await api("cell", { cell });
    if (left()) return;
    cell = latest.row.id;
    amend({ cell });
    complain(null);
    const before = details?.row.id === cell ? details : null;
    details = latest;
    if (JSON.stringify(before) !== JSON.stringify(latest)) {
      keepingFocus(drawCell);
      const following = before && number >= before.turns && !isReading();
      if (!before?.turns || following) await go(following ? latest.turns : number);
      else drawPosition();
      if (left()) return;
      $("replay").hidden = false;
    } else if (lacksImage && latest.row.outcome === "running") {
      await go(number); // an image is written just after its line
    }
  } catch (error) {
    if (!left()) complain(error);
  }
  if (!left() && !IS_SITE && !FINISHED.includes(details?.row.outcome)) timer = setTimeout(follow, FOLLOW_MS, mine);
}

const isReading = () => [...$("turn").querySelectorAll("pre, .prose")].some((text) => text.scrollTop > 0);

function drawCell() {
  const { row, torn, turns } = details;
  document.title = `${row.pack} · ${row.model} · fogbench`;
  $("back").href = link({ cell: null, turn: null });
  fill("of-run", row.run);
  fill("title", row.title || row.pack);
  const against = row.seat && [` in seat ${row.seat} against `, player(row.opponent, row.opponent_outside)];
  const identity = [row.title && row.pack, row.level, `seed ${row.seed}`, row.fog, row.repeat !== null && `repeat ${row.repeat}`];
  fill("identity", player(row.model, row.outside), against, identity.filter(Boolean).map((part) => ` · ${part}`));
  fill("verdict", row.mark && badge(row.mark), badge(row.outcome), row.score !== null && el("strong", share(row.score)));
  const notices = [
    row.error && `This cell ${{ refused: "was refused", partial: "was stopped" }[row.outcome] ?? "failed"}: ${row.error}`,
    row.note,
    torn && row.outcome !== "running" && "The record's last line is torn, and is not shown.",
    !turns && ({ waiting: "This cell has not begun.", running: "This cell is in its first turn." }[row.outcome] ?? "No turn has been recorded."),
  ];
  fill("notices", notices.filter(Boolean).map((text) => el("p.notice", text)));
  $("stepper").hidden = !turns && !row.seat;
  $("stepper").classList.toggle("unplayed", !turns);
  $("slider").max = turns;
  $("whole").hidden = !turns || !(details.boards_of || details.no_board);
  $("whole").disabled = !details.boards_of;
  $("whole").title = details.no_board;
  fill("seats", seatButtons(details, takeSeat));
  markView(showsWhole(details));
  drawMarks();
  drawEnding();
}

function markView(whole) {
  $("whole").ariaPressed = whole;
  for (const button of $("seats").children) button.ariaPressed = !whole && button.ariaCurrent === "true";
}

const showsWhole = ({ boards_of, turns }) => Boolean(boards_of && turns) && place().board === "whole";

function jump(name, text, turn) {
  return Object.assign(el(name, text), { onclick: () => (pause(), go(turn)) });
}

function drawMarks() {
  const { turns, still_winnable_on: winnable } = details;
  const marks = winnable ? [...details.marks, [winnable, "winnable"]] : details.marks;
  fill("marks", marks.map(([turn, kind]) => {
    const mark = jump(`button.mark.${kind}`, null, turn);
    mark.title = mark.ariaLabel = `Turn ${turn}: ${MARKS[kind]}`;
    mark.tabIndex = -1;
    mark.style.left = `${(100 * (turn - 1)) / Math.max(turns - 1, 1)}%`;
    return mark;
  }));
  const used = Object.keys(MARKS).filter((kind) => marks.some((mark) => mark[1] === kind));
  fill("legend", used.map((kind) => el("span", el(`i.mark.${kind}`), MARKS[kind])));
}

async function drawEnding() {
  const { row, turns, boards_of, no_board, still_winnable_on: winnable } = details;
  $("ending").hidden = !FINISHED.includes(row.outcome);
  if ($("ending").hidden) return;
  const result = ending(details);
  if (winnable) result.append(jump("button", `Still winnable on turn ${winnable}`, winnable));
  if (no_board) result.append(el("p.quiet", no_board));
  fill("result", result);
  $("final").hidden = !boards_of;
  fill("final-caption", row.seat ? ["The final position.", matchLegend(row)] : "The final position, with the conditions' regions.");
  $("final-board").removeAttribute("src");
  if (boards_of) $("final-size").href = $("final-board").src = await address("board", { cell: boards_of, turn: turns + 1 });
}

function drawPosition() {
  $("slider").value = number;
  $("previous-turn").disabled = number === 1;
  $("next-turn").disabled = number === details.turns;
  fill("position", `Turn ${number} of ${details.turns}`);
}

function pause() {
  clearTimeout(playing);
  playing = null;
  fill("play", "Play");
}

async function play(from) {
  fill("play", "Pause");
  const mine = (playing = setTimeout(() => {}));
  await go(from);
  if (playing !== mine) return;
  if (number >= details.turns || details.row.id !== place().cell) return pause();
  playing = setTimeout(() => (details.row.id === place().cell ? play(number + 1) : pause()), PLAY_MS);
}

async function go(wanted) {
  const mine = ++step;
  const shown = details;
  const left = () => mine !== step || shown.row.id !== place().cell;
  $("turn").hidden = !shown.turns;
  if (!shown.turns) return;
  number = Math.min(Math.max(wanted, 1), shown.turns);
  amend({ turn: number });
  const query = { cell: shown.row.id, turn: number };
  try {
    const answer = await api("turn", query);
    const whole = showsWhole(shown);
    const image = await (whole ? address("board", { ...query, cell: shown.boards_of }) : address("minimap", query));
    if (left()) return;
    complain(null);
    keepingFocus(() => drawTurn(answer, shown, image, whole));
  } catch (error) {
    if (left()) return;
    complain(error);
    $("turn").hidden = true;
  }
  drawPosition();
}

function drawTurn(answer, shown, image, whole) {
  lacksImage = !whole && !answer.turn.minimap_png;
  markView(whole);
  const unseen = shown.row.fog.startsWith("structured");
  const board = shown.row.seat
    ? ["The whole board before this turn.", matchLegend(shown.row)]
    : "The whole board before this turn. The player did not see this.";
  fill("caption", whole ? board
    : unseen ? "The model never saw this map: in structured mode it gets only the text." : "What the player saw before this turn.");
  $("caption").className = unseen && !whole ? "notice" : "quiet";
  $("map").hidden = lacksImage;
  if (!lacksImage) $("full-size").href = $("minimap").src = image;
  fill("seen", seen(answer.turn));
  fill("decided", decided(answer.turn, shown));
  fill("literal", literal(answer, shown));
}

$("previous-turn").onclick = () => go(number - 1);
$("next-turn").onclick = () => go(number + 1);
$("final-board").onerror = () => ($("final").hidden = true);
$("minimap").onerror = () => fill("caption", "This picture cannot be shown: it is missing, or the game does not replay here.");
$("play").onclick = () => (playing ? pause() : play(number < details.turns ? number + 1 : 1));
$("whole").onclick = () => (amend({ board: place().board ? null : "whole" }), go(number));
$("slider").oninput = ({ target }) => go(target.valueAsNumber);

addEventListener("keydown", (event) => {
  if ($("replay").hidden || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Escape") return $("back").click();
  if (event.key === "p") return $("play").click();
  const target = { ArrowLeft: number - 1, ArrowRight: number + 1, Home: 1, End: details.turns }[event.key];
  if (target === undefined) return;
  event.preventDefault();
  go(target);
});
