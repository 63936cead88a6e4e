/** Sets of slots or ranks, as masks with bit i for number i. */

export const ALL = -1;

export function maskOf(numbers: readonly number[]): number {
  return numbers.reduce((mask, number) => mask | (1 << number), 0);
}

export function where<Item>(items: readonly Item[], test: (item: Item, index: number) => unknown): number {
  return items.reduce((mask: number, item, index) => (test(item, index) ? mask | (1 << index) : mask), 0);
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function count(mask: number): number {
  return mask ? 1 + count(mask & (mask - 1)) : 0;
}

/** That many of the mask's members, or all if there are fewer. */
export function lowest(mask: number, many: number): number {
  return many ? (mask & -mask) | lowest(mask & (mask - 1), many - 1) : 0;
}

export function flags(mask: number, length: number): number[] {
  const bits = [];
  for (let index = 0; index < length; index++) bits.push((mask >> index) & 1);
  return bits;
}

export function members(mask: number): number[] {
  return mask ? [31 - Math.clz32(mask & -mask), ...members(mask & (mask - 1))] : [];
}

export function columnOf(slot: number, { rows, columns }: { rows: number; columns: number }): number {
  return maskOf(Array.from({ length: rows }, (_, row) => row * columns + (slot % columns)));
}

export function rowOf(slot: number, { columns }: { columns: number }): number {
  return ((1 << columns) - 1) << (slot - (slot % columns));
}
