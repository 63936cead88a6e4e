/** A view that is malformed, incomplete or impossible. The message begins with the field at fault. */
export class ViewError extends Error {
  override name = "ViewError";
}

/** A file that is not a bot, is damaged, or is too new. */
export class BotError extends Error {
  override name = "BotError";
}
