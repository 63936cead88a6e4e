// Requests to `golf play --web`, which holds the match.

/** The table changed before the request came, as when a second tab is open. */
export class StaleError extends Error {}

export async function request(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("The table does not answer. Is golf play --web still running?");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new (response.status === 409 ? StaleError : Error)(error ?? `The table failed (${response.status}).`);
}
