// The pace of the bots, which the browser remembers.

import { byId } from "./dom.js";

const choice = byId("pace");

/** Before each move of a bot. */
export const pauseMs = ({ game }) => 1000 * game.pace * Number(choice.value);

try {
  choice.value = localStorage.getItem("pace") ?? choice.value;
  choice.onchange = () => localStorage.setItem("pace", choice.value);
} catch {
  // A browser that refuses storage still plays.
}
