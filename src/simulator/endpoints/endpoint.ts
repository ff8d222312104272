import { z } from 'zod';
import { Errcode, Rejection } from '../errors.js';
import type { Member } from '../world/directory.js';
import type { World } from '../world/world.js';

/** The errcode that a fault forces on one item of a transfer call, or 0. */
export type ItemFault = (id: string) => number;

export interface Endpoint {
  method: 'GET' | 'POST';
  /** Takes the query of a GET or the body of a POST. Throws a `Rejection` for a top-level error. */
  answer(world: World, input: unknown, itemFault: ItemFault): object;
  /** Fields that WeCom sends even with an error, where a careless client reads "nothing there". */
  onError?: object;
}

export function endpoint<Input>(
  method: Endpoint['method'],
  schema: z.ZodType<Input>,
  answer: (world: World, input: Input, itemFault: ItemFault) => object,
  onError?: object,
): Endpoint {
  return {
    method,
    onError,
    answer(world, input, itemFault) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Rejection(Errcode.badParameter, z.prettifyError(parsed.error));
      return answer(world, parsed.data, itemFault);
    },
  };
}

export const id = z.string().min(1);
export const upTo100Ids = z.array(id).min(1).max(100);
export const cursor = z.string().optional();

export const toCursor = (...places: number[]): string =>
  Buffer.from(`at:${places.join(':')}`).toString('base64url');

export function fromCursor(text: string | undefined): number[] {
  if (!text) return [];
  const decoded = Buffer.from(text, 'base64url').toString();
  if (!/^at(:\d+)+$/.test(decoded)) throw new Rejection(Errcode.badCursor, 'invalid cursor');
  return decoded.split(':').slice(1).map(Number);
}

/** `placeOf` must rise along the rows. By default it is the index, which shifts when rows go. */
export function paginate<Row>(
  rows: Row[],
  from: string | undefined,
  size: number,
  placeOf: (row: Row, index: number) => number = (_, index) => index,
): { page: Row[]; next_cursor: string } {
  const [place = 0] = fromCursor(from);
  const start = rows.findIndex((row, index) => placeOf(row, index) >= place);
  if (start < 0) return { page: [], next_cursor: '' };
  const next = rows[start + size];
  return {
    page: rows.slice(start, start + size),
    next_cursor: next === undefined ? '' : toCursor(placeOf(next, start + size)),
  };
}

/** A member out of the app's sight gives the same code as a deleted one. */
export function visibleMember({ directory }: World, userid: string): Member {
  const member = directory.findVisible(userid);
  if (!member) throw new Rejection(Errcode.noSuchMember, 'userid not found');
  return member;
}
