/** Plays a bot exported by golf-env: load its file, give it a view, get a move. */

export { type Bot, type BotOptions, loadBot } from "./bot.js";
export { BotError, ViewError } from "./errors.js";
export type {
  Answer,
  Card,
  Difficulty,
  LongSlot,
  Metadata,
  PastMove,
  Phase,
  Power,
  Rules,
  Slot,
  View,
} from "./types.js";
