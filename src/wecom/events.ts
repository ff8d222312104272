import { z } from 'zod';
import { SECOND } from '../domain/clock.js';
import type { Cue, IncomingEvent } from '../domain/cue.js';

const id = z.string().regex(/^[^\s\p{C}]{1,128}$/u);
/** WeCom sends an empty element and no element alike for "none". */
const optional = (schema: z.ZodString) =>
  z.preprocess((value) => (value === '' ? undefined : value), schema.optional());
const text = z.string().overwrite((value) => value.replaceAll('\0', ''));
const relation = z.object({ UserID: id, ExternalUserID: id });
const partiesOf = (event: z.infer<typeof relation>) => ({
  member: event.UserID,
  customer: event.ExternalUserID,
});

const memberChanged = z.object({ UserID: id, NewUserID: optional(id) }).transform((event): Cue => ({
  type: 'member.changed',
  member: event.UserID,
  ...(event.NewUserID && { newUserid: event.NewUserID }),
}));

const sightChanged = z
  .object({ FromUserName: id })
  .transform((event): Cue => ({ type: 'member.changed', member: event.FromUserName }));

const directoryChanged = z.unknown().transform((): Cue => ({ type: 'directory.changed' }));

const relationAdded = relation
  .extend({ State: optional(text), WelcomeCode: optional(text) })
  .transform((event): Cue => ({
    type: 'relation.added',
    ...partiesOf(event),
    ...(event.WelcomeCode && { welcomeCode: event.WelcomeCode }),
    ...(event.State && { state: event.State }),
  }));

const relationCue = (type: 'relation.edited' | 'customer.left' | 'transfer.failed') =>
  relation.transform((event): Cue => ({ type, ...partiesOf(event) }));

const groupChanged = (dismissed: boolean) =>
  z
    .object({ ChatId: id })
    .transform((event): Cue => ({ type: 'group.changed', group: event.ChatId, dismissed }));

/** By `Event/ChangeType`, or by `Event` alone where every change means the same. */
const CUES = new Map<string, z.ZodType<Cue>>(
  Object.entries({
    subscribe: sightChanged,
    unsubscribe: sightChanged,
    'change_contact/create_user': memberChanged,
    'change_contact/update_user': memberChanged,
    'change_contact/delete_user': z
      .object({ UserID: id })
      .transform((event): Cue => ({ type: 'member.deleted', member: event.UserID })),
    'change_contact/create_party': directoryChanged,
    'change_contact/update_party': directoryChanged,
    'change_contact/delete_party': directoryChanged,
    'change_contact/update_tag': directoryChanged,
    change_external_tag: directoryChanged,
    'change_external_contact/add_external_contact': relationAdded,
    'change_external_contact/add_half_external_contact': relationAdded,
    'change_external_contact/edit_external_contact': relationCue('relation.edited'),
    'change_external_contact/del_external_contact': relation
      .extend({ Source: optional(text) })
      .transform((event): Cue => ({
        type: 'relation.removed',
        ...partiesOf(event),
        byTransfer: event.Source === 'DELETE_BY_TRANSFER',
      })),
    'change_external_contact/del_follow_user': relationCue('customer.left'),
    'change_external_contact/transfer_fail': relationCue('transfer.failed'),
    'change_external_chat/create': groupChanged(false),
    'change_external_chat/update': groupChanged(false),
    'change_external_chat/dismiss': groupChanged(true),
  }),
);

const kind = z.object({ Event: z.string().default(''), ChangeType: z.string().default('') });
const timed = z.object({ CreateTime: z.string().regex(/^\d{1,10}$/) });

/** Null for an event of no interest. Throws `ZodError` if one of interest lacks what it needs. */
export function interpretEvent(fields: unknown): Pick<IncomingEvent, 'cue' | 'occurredAt'> | null {
  const { Event, ChangeType } = kind.parse(fields);
  const cue = CUES.get(`${Event}/${ChangeType}`) ?? CUES.get(Event);
  if (!cue) return null;
  return { cue: cue.parse(fields), occurredAt: new Date(Number(timed.parse(fields).CreateTime) * SECOND) };
}
