// What both views share. Text only ever enters the page as text nodes.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter(Boolean);

/** An element from `tag.class`, holding those of `children` that are not empty. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export const fill = (id, ...children) => $(id).replaceChildren(...present(children));

export function badge(word, text = word) {
  const element = el("span.badge", text);
  element.dataset.kind = word;
  return element;
}

const OUTSIDE = { human: "person", mcp: "MCP client" };

/** A player's name, marked if it is a person or an MCP client. */
export const player = (name, outside) => [name, outside && [" ", badge("outside", OUTSIDE[outside])]];

export const count = (value) => value?.toLocaleString("en-US", { maximumFractionDigits: 0 }) ?? "";
export const share = (value) => (typeof value === "number" ? value.toFixed(2) : "");
export const meter = (value) => Object.assign(el("progress"), { value: Number(value) || 0 });

/** Redraw, and give the focus back to the control that had it, known by its `data-key`. */
export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset.key;
  redraw();
  if (key) document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

export function complain(error) {
  $("problem").hidden = !error;
  const back = "cell" in place() && Object.assign(el("a", "Back to the cells"), { href: link({ cell: null, turn: null }) });
  keepingFocus(() => fill("problem", error && [error.message, " ", back && keyed("way back", back)]));
}

/** The URL's fragment holds all the state: filters, order, page, cell and turn. */
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function link(changes) {
  const kept = Object.entries({ ...place(), ...changes }).filter(([, value]) => value !== null);
  return `#${new URLSearchParams(kept)}`.replaceAll("%2F", "/");
}

/** Change the URL without a step in the history, so that Back leaves the view. */
export const amend = (changes) => history.replaceState(null, "", link(changes));
