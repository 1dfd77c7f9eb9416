// Shows the screen that fits the server's state: a game, the packs on offer, or the end of a run.

import { connect, known } from "./connection.js";
import { showGame } from "./game.js";
import { showLobby } from "./lobby.js";
import { $, fill } from "./page.js";

function route() {
  const { game, dealt, player } = known.state;
  const choosing = !dealt && (!game || location.hash === "#packs");
  const screen = choosing ? "lobby" : game ? "game" : "finished";
  for (const id of ["lobby", "game", "finished"]) $(id).hidden = id !== screen;
  if (screen === "lobby") showLobby();
  else if (screen === "game") showGame();
  else fill("thanks", `Thank you. The run has no game left for ${player}, who played ${dealt[0]}. You can close this page.`);
}

// A clicked button does not take the focus, so that Enter goes on ending the turn.
addEventListener("mousedown", (event) => {
  if (!event.target.closest("#game button")) return;
  event.preventDefault();
  document.activeElement.blur();
});
addEventListener("hashchange", () => known.state && route());
connect(route);
