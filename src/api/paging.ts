/** Lists page by keyset. A cursor is the sort key of the last item, made opaque. */
import { z } from 'zod';
import { badCursor } from '../messages/api.js';
import { digits, saying } from './fields.js';

export const toCursor = (key: unknown): string => Buffer.from(JSON.stringify(key)).toString('base64url');

function fromCursor(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    return undefined;
  }
}

/** Spread into a query's shape. The handler gets `cursor` as the key that it gave to `pageOf`. */
export const paging = <Key extends z.ZodType>(key: Key) => ({
  limit: digits(z.int().min(1).max(1000)).default(100),
  cursor: z
    .string()
    .max(1000)
    .refine((cursor) => key.safeParse(fromCursor(cursor)).success, saying(badCursor))
    .transform((cursor) => key.parse(fromCursor(cursor)))
    .optional(),
});

export const page = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** `rows` were read with `limit + 1`: the extra row shows that there is another page. */
export function pageOf<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, nextCursor: rows.length > limit && last !== undefined ? toCursor(keyOf(last)) : null };
}
