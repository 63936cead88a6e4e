/** All that the package takes from its host. tsconfig.json keeps out the rest, which Hermes may lack. */

declare const console: { warn(text: string): void };

/** Only to load a file by its address. */
declare function fetch(
  url: string,
): Promise<{ ok: boolean; status: number; arrayBuffer(): Promise<ArrayBuffer> }>;
