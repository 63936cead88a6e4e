/** A view that is malformed, incomplete or impossible. The message begins with the field at fault. */
export class ViewError extends Error {
  override name = "ViewError";
}

/** A file that is not a bot, is damaged or is too new, or an option that it cannot have. */
export class BotError extends Error {
  override name = "BotError";
}

export function insist(condition: unknown, message: string): asserts condition {
  if (!condition) throw new ViewError(message);
}

export function damaged(cause: string): BotError {
  return new BotError(`the file is damaged (${cause}); copy or export it again`);
}
