/** As `list.at(index)`, which older versions of Hermes lack. A negative index counts from the end. */
export function at<Item>(list: readonly Item[], index: number): Item | undefined {
  return list[index < 0 ? index + list.length : index];
}
