/** How a request says which customers or groups it means. */
import { z } from 'zod';
import type { Selection } from '../domain/handover.js';
import { invalidField } from '../domain/refusal.js';
import { distinct } from '../domain/sets.js';
import { emptyFilter, oneSelection } from '../messages/handoverReplies.js';
import { customerId, groupId, label, saying } from './fields.js';

const MAX_NAMED = 50_000;
const value = label(100);

export const customerList = z.array(customerId).min(1).max(MAX_NAMED).optional();
export const groupList = z.array(groupId).min(1).max(MAX_NAMED).optional();

export const selectionFields = {
  filter: z
    .strictObject({
      tags: z.array(value).min(1).max(200),
      region: value,
      industry: value,
      language: value,
      tier: value,
    })
    .partial()
    .refine((filter) => Object.keys(filter).length > 0, saying(emptyFilter))
    .meta({ id: 'Filter', description: 'Any of the tags, and all of the attributes.' })
    .optional(),
  all: z.boolean().optional(),
};

type Selecting = z.infer<z.ZodObject<typeof selectionFields>> & { customers?: string[]; groups?: string[] };

export const selectsSomething = ({ customers, groups, filter, all }: Selecting): boolean =>
  Boolean(customers ?? groups ?? filter ?? all);

export function selectionOf(body: Selecting, list: 'customers' | 'groups'): Selection {
  const ids = body[list];
  if ([ids, body.filter, body.all].filter(Boolean).length !== 1) {
    throw invalidField(list, 'invalid_selection', oneSelection(list));
  }
  if (ids) return { by: 'ids', ids: distinct(ids) };
  if (!body.filter) return { by: 'all' };
  const { tags = [], ...attributes } = body.filter;
  return { by: 'filter', tags, attributes };
}
