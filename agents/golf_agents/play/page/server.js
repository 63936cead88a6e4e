// Requests to `golf play --web`, which holds the match.

const PATIENCE_MS = 4000;

/** The table changed before the request came, as when a second tab is open. */
export class StaleError extends Error {}

/** Every change names the match and the step that it answers. */
export const placeOf = ({ match, step }) => ({ match, step });

export const isAt = (state, other) => state.match === other?.match && state.step === other.step;

/** `onslow` is given a message if the answer is long in coming. The request goes on until `signal` ends it. */
export async function request(path, body, { signal, onslow } = {}) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const timer = setTimeout(() => onslow?.("The table has not answered yet. Still waiting…"), PATIENCE_MS);
  try {
    const response = await fetch(`api/${path}`, { ...post, signal }).catch(() => {
      throw new Error("The table does not answer. Is golf play --web still running?");
    });
    if (response.ok) return await response.json();
    const { error = `The table failed (${response.status}).` } = await response.json().catch(() => ({}));
    throw new (response.status === 409 ? StaleError : Error)(error);
  } finally {
    clearTimeout(timer);
  }
}
