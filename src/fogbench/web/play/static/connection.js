// Talks to the server, one request after another, and finds it again after a restart.

import { $ } from "./page.js";

const POLL_MS = 1500;

/** What the server last said: the state, the board's picture, and what free play offers. */
export const known = { state: null, picture: null, choices: null };

let queue = Promise.resolve();
let shownText = "";
let show = () => {};
let lost = false;

/** Which game and turn a request is for, and how many orders the page has seen in it. */
export function moment() {
  const { id, turn, orders } = known.state.game;
  return { game: id, turn, orders: orders.length };
}

export const sameTurn = (one, other) => one?.game === other?.game && one?.turn === other?.turn;

function tell(message) {
  $("trouble").hidden = !message;
  $("trouble").textContent = message;
}

async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

async function adopt(response) {
  const text = await response.text();
  if (text === shownText) return;
  const state = JSON.parse(text);
  const [before, now] = [known.state?.game, state.game];
  if (now && (now.id !== before?.id || now.turn !== before?.turn || state.secret !== known.state.secret)) {
    known.picture = await createImageBitmap(await (await ask("api/board")).blob());
  }
  if (state.secret !== known.state?.secret) known.choices = await (await ask("api/choices")).json();
  [known.state, shownText] = [state, text];
  show();
}

const refresh = async () => adopt(await ask("api/state"));

async function post(action, body) {
  const headers = () => ({ "Content-Type": "application/json", "X-Secret": known.state.secret });
  const attempt = () => ask(`api/${action}`, { method: "POST", headers: headers(), body: JSON.stringify(body) });
  try {
    return await attempt();
  } catch (error) {
    if (!error.status) throw error;
    await refresh();
    if (error.status !== 403) throw error;
    return attempt(); // a restarted server has a new secret
  }
}

/** Run `work` once all earlier work is done, and show what goes wrong. */
export function inTurn(work) {
  queue = queue.then(work).catch((error) => {
    lost = error instanceof TypeError; // which is how `fetch` fails
    tell(lost ? "No answer from fogbench play. Start it again, and this page carries on." : error.message);
    if (!lost && !error.status) reportError(error);
  });
}

/** Change the game. Call this, and the next, from work that is `inTurn`. */
export async function act(action, body) {
  document.body.classList.add("busy");
  try {
    await adopt(await post(action, body));
    tell("");
  } finally {
    document.body.classList.remove("busy");
  }
}

export const lookAt = async (action, body) => (await post(action, body)).json();

/** Call `onChange` whenever the state changes, be it through this tab, another or a restart. */
export function connect(onChange) {
  show = onChange;
  $("trouble").onclick = () => tell("");
  const poll = () => inTurn(async () => {
    try {
      if (!document.hidden || !known.state) await refresh();
      if (lost && !document.hidden) tell("");
    } finally {
      setTimeout(poll, POLL_MS);
    }
  });
  poll();
}
