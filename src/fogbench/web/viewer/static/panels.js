// The parts of a turn: what the model saw, what it decided, and the literal exchange.

import { call, fates } from "./calls.js";
import { badge, count, el, keyed, meter, share } from "./page.js";

const unfolded = new Set(); // kept from turn to turn

function panel(title, body, ...asides) {
  if (!body || body.length === 0) return null;
  const element = el("section.card", el("h2", title, el("span.end", asides)), body);
  element.dataset.panel = title;
  return element;
}

function folded(title, text) {
  if (!text) return null;
  const element = el("details.card", keyed(title, el("summary", title)), el("pre", text));
  element.dataset.panel = title;
  element.open = unfolded.has(title);
  element.firstChild.onclick = () => void (element.open ? unfolded.delete(title) : unfolded.add(title));
  return element;
}

function figures(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return known.length > 0 && el("dl", known.map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

const prose = (text) => text && el("p.prose", String(text));
const words = (name) => String(name).replaceAll("_", " ");

export const seen = (turn) => [
  !turn.minimap_png && panel("Minimap", turn.ascii_minimap && el("pre", turn.ascii_minimap)),
  panel("Briefing", turn.briefing && el("pre", turn.briefing)),
];

export function decided(turn, details) {
  const reply = turn.model_response ?? {};
  const calls = fates(turn);
  const commands = turn.commands_issued.map((command) => el("div.call", el("code", command)));
  const warnings = [
    turn.engine_warnings,
    (reply.problems ?? []).map((problem) => `Dropped: ${problem}`),
    turn.repairs.map((repair) => `Repaired: ${repair}`),
    (turn.timing.retries ?? []).map((cause) => `Retried: ${cause}`),
  ].flat();
  return [
    panel("Objective", prose(details.description)),
    turn.opening && panel("Opening", el("p.quiet", "Another player made this move, before the handoff.")),
    ...turn.earlier_calls.map((each, index) => panel(`Model call ${index + 1}`, earlier(each))),
    panel("Reasoning", prose(reply.reasoning)),
    panel("Reply", prose(reply.text)),
    turn.actions && !sameCalls(turn.actions, reply.tool_calls) &&
      panel("Calls in the reply", (reply.tool_calls ?? []).map((each) => call(each))),
    turn.waited
      ? panel("Waited", el("p.quiet", "The player had said to wait, so it was not asked."))
      : turn.model_response
      ? panel(turn.actions ? "Actions" : "Tool calls", calls.length ? calls : el("p.quiet", "None"), (reply.flags ?? []).map((flag) => badge("flag", words(flag))))
      : panel("Commands", commands),
    panel("Warnings", warnings.map((warning) => el("p.notice", warning))),
    panel("After this turn", after(turn), turn.interrupt && badge("interrupt", words(turn.interrupt))),
    panel("Usage", usage(reply, turn.timing)),
  ];
}

const orders = (calls) => JSON.stringify((calls ?? []).map((each) => [each.name, each.arguments]));
const sameCalls = (some, others) => orders(some) === orders(others);

function earlier({ response, refused, timing }) {
  if (refused) return el("p.notice", `Refused: ${refused}`);
  const reply = response ?? {};
  const calls = (reply.tool_calls ?? []).map((each) => call(each));
  return [prose(reply.reasoning), prose(reply.text), ...calls, usage(reply, timing ?? {})].filter(Boolean);
}

const after = ({ tick, signals }) =>
  figures({
    tick: count(tick),
    cash: count(signals.cash),
    explored: typeof signals.explored_percent === "number" && `${count(signals.explored_percent)}%`,
    kills: count(signals.units_killed),
    losses: count(signals.units_lost),
  });

function usage({ usage: used, finish_reason }, { seconds }) {
  if (used?.prompt_tokens === 0) return null; // a built-in player
  return figures({
    "tokens in": used === null ? "unreported" : count(used?.prompt_tokens),
    cached: used?.cached_tokens && count(used.cached_tokens),
    "tokens out": count(used?.completion_tokens),
    reasoning: used?.reasoning_tokens && count(used.reasoning_tokens),
    seconds: share(seconds),
    finish: finish_reason,
  });
}

/** How the game ended: its cause in words, and how far each sub-goal got. */
export function ending({ row, turns, goals }) {
  const verb = { win: "Won", loss: "Lost", draw: "Drawn" }[row.outcome];
  const cause = el("p.cause", el("strong", `${verb} on turn ${turns}${row.cause ? `: ${row.cause}` : ""}`));
  const progress = row.progress !== null && !row.seat && el("span", `progress ${share(row.progress)}`);
  return panel("Result", [cause, ...goals.map(goal)], progress, badge(row.outcome));
}

/** Older records have only a condition's name and ratio. */
function goal({ text, name, current, needed, ratio, satisfied, met = satisfied }) {
  const amount = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 });
  const counted = typeof current === "number" && typeof needed === "number";
  const extent = counted ? el("b", `${amount(current)} of ${amount(needed)}`) : ratio !== undefined && meter(ratio);
  return el("div.goal", el(met ? "span.ok" : "span.refused", met ? "✓" : "✗"), el("span", text ?? words(name)), extent);
}

export const literal = ({ turn, request, response }, details) => [
  folded("System prompt", details.system_prompt),
  ...turn.earlier_calls.flatMap((each, index) => [
    folded(`Request of call ${index + 1}`, each.request),
    folded(`Response of call ${index + 1}`, each.raw),
  ]),
  folded("Request", request),
  folded("Response", response),
  turn.model_response && folded("Commands", turn.commands_issued.join("\n")),
];
