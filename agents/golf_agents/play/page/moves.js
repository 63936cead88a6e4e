// Which move a card stands for. Cards, their labels and a hint's badges all ask here, so that they agree.

/** The player picks one of these by its button, and then a card. */
export const CHOSEN_VERBS = ["take", "mark"];

const OWN_CARD_VERBS = ["flip", "peek", "place", "give"];
const OTHER_CARD_VERBS = ["spy", "get"];

export const verbOf = (move) => move.split(" ")[0];

export const may = ({ legal }, verb) => legal.some((move) => verbOf(move) === verb);

/** The chosen verb. After a mark there is no way back, so the discard stays in hand. */
export function verbInHand({ state: { scene }, verb }) {
  const { hands, seat } = scene.view;
  return verb ?? (may(scene.view, "take") && hands[seat].some((slot) => slot.marked) ? "take" : null);
}

/** The legal move that pressing this card makes, if there is one. */
export function moveAt(ui, seat, slot) {
  const { view } = ui.state.scene;
  const chosen = verbInHand(ui);
  const own = chosen ? [chosen] : OWN_CARD_VERBS;
  const verbs = seat === view.seat ? own : seat === view.target ? OTHER_CARD_VERBS : [];
  return verbs.map((verb) => `${verb} ${slot}`).find((move) => view.legal.includes(move));
}

/** How many places after the player a seat is. That is the number in a bot's name, and in `target`. */
export const placesOn = (view, seat) => (seat - view.seat + view.hands.length) % view.hands.length;
