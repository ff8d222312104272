/** Fields that many routes share. */
import { z } from 'zod';
import type { Text } from '../domain/text.js';
import { hasUnstorableText } from '../messages/api.js';

/** The options of a `refine`, for a message in both languages. */
export const saying = (text: Text) => ({ error: text.en, params: { text } });

/** PostgreSQL stores neither a NUL nor half of a surrogate pair. */
export const isStorable = (value: string): boolean => !value.includes('\0') && !/\p{Surrogate}/u.test(value);

export const text = (maxLength: number) =>
  z.string().max(maxLength).refine(isStorable, saying(hasUnstorableText));

/** Trimmed, and not empty. */
export const label = (maxLength: number) => text(maxLength).trim().min(1);

export const userid = text(64).min(1);
export const customerId = text(128).min(1);
export const groupId = text(128).min(1);

const MAX_INT4 = 2 ** 31 - 1;

/** A whole number in a path or a query string. */
export const digits = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value), schema);

/** An id of ours in a body, a path or a query string. It fits `integer` columns as well as `bigint` ones. */
export const numericId = digits(z.int().min(1).max(MAX_INT4));

export const idParams = z.object({ id: numericId });

/** `true` or `false` in a query string. */
export const flag = z.enum(['true', 'false']).transform((value) => value === 'true');

/** In a query string, one value, several with commas between them, or the parameter repeated. */
export const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (typeof value === 'string' ? value.split(',') : value), z.array(item).max(50));

/** A moment in a request: ISO 8601 with its offset. The handler gets a `Date`. */
export const moment = z.iso.datetime({ offset: true }).transform((value) => new Date(value));

/** A moment in a reply: the handler gives a `Date`, and the caller reads ISO 8601. */
export const instant = z.date();
