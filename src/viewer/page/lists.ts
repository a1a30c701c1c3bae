/** For a position that the page's own data promises. */
export function at<Item>(items: readonly Item[], position: number): Item {
  const item = items[position];
  if (item === undefined) throw new Error(`The page's data has no row ${position}.`);
  return item;
}
