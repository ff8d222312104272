/** Small helpers for working in sets, which Node 20 lacks. */

export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const chunks = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

/** Each value once, without the absent ones. */
export const distinct = <Value>(values: (Value | null | undefined)[]): Value[] =>
  [...new Set(values)].filter((value) => value !== null && value !== undefined);

export const idsOf = <Id>(items: { id: Id }[]): Id[] => items.map((item) => item.id);

export const byId = <Item extends { id: unknown }>(items: Item[]): Map<Item['id'], Item> =>
  new Map(items.map((item) => [item.id, item]));
