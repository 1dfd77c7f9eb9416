// What a match adds to a cell's page: a button for each seat, and the whole board's legend.

import { el, keyed, player } from "./page.js";

/** Both seats in order. A seat whose record has not begun has no `cell`. */
function seats(row, otherCell) {
  const own = { name: row.model, outside: row.outside, cell: row.id };
  const other = { name: row.opponent, outside: row.opponent_outside, cell: otherCell };
  return row.seat === 1 ? [own, other] : [other, own];
}

export function seatButtons({ row, other_seat }, take) {
  if (!row.seat) return null;
  return seats(row, other_seat).map(({ name, cell }, index) => {
    const button = keyed(`seat ${index + 1}`, el("button", `Seat ${index + 1}: ${name}`));
    const title = cell ? name : "This seat has no record to show.";
    return Object.assign(button, { title, ariaCurrent: cell === row.id, disabled: !cell, onclick: () => take(cell) });
  });
}

export function matchLegend(row) {
  const sides = seats(row).map(({ name, outside }, index) =>
    el("span", el(`i.seat${index + 1}`), `Seat ${index + 1}: `, player(name, outside)),
  );
  return el("span.sides", sides, el("span", el("i.centre"), "The centre, which decides a game on time"));
}
