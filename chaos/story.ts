/** All that happened to one customer or group, from both sides, in order. */
import type { Campaign } from './campaign.js';
import { storedTransfers, timelineOf } from './records.js';

/** `name` is a customer, a group, a transfer's id or a child's workflow id. */
export async function storyOf(campaign: Campaign, name: string): Promise<string> {
  const { sim, deeds } = campaign;
  const transfers = await storedTransfers(campaign);
  const subject = transfers.find(({ id }) => String(id) === name)?.subject ?? name.split('/').at(-1)!;
  const events = sim.callbacks().filter(({ fields }) => (fields.ExternalUserID ?? fields.ChatId) === subject);
  const parties = [
    ...transfers.flatMap((each) => (each.subject === subject ? [each.giver, ...each.receivers] : [])),
    ...events.map(({ fields }) => String(fields.UserID)),
  ];
  const concerns = (about: string[]) =>
    about.length === 0 || about.includes(subject) || parties.includes(campaign.nameNow(about[0]));

  const lines = [
    ...deeds
      .filter(({ about }) => concerns(about))
      .map(({ at, kind, about }) => [at, 'campaign', `${kind} ${about.length > 2 ? '' : about.join(' ')}`]),
    ...sim
      .calls()
      .filter(({ body }) =>
        [body.external_userid, body.chat_id_list].some((ids) => Array.isArray(ids) && ids.includes(subject)),
      )
      .map(({ at, endpoint, body, errcode, itemErrcodes, fault }) => [
        at,
        'call',
        `${endpoint} to ${body.takeover_userid ?? body.new_owner}: ${itemErrcodes[subject] ?? errcode} ${fault ?? ''}`,
      ]),
    ...sim
      .transfers()
      .filter(({ customer }) => customer === subject)
      .map(({ settledAt, giver, receiver, via, outcome }) => [
        settledAt ?? Date.now(),
        'WeCom',
        `${giver} to ${receiver} by ${via}: ${outcome}`,
      ]),
    ...events.map(({ at, fields, state }) => [
      at,
      'callback',
      `${fields.ChangeType} ${fields.UserID ?? ''}: ${state}`,
    ]),
    ...(await timelineOf(campaign, subject)).map(({ at, what }) => [at.getTime(), 'Handover', what]),
  ] as [number, string, string][];

  const clock = (at: number) => new Date(at).toISOString().slice(11, 23);
  const told = lines
    .sort(([a], [b]) => a - b)
    .map(([at, who, what]) => `  ${clock(at)} ${who.padEnd(8)} ${what}`);
  return [`The story of ${subject}:`, ...told].join('\n');
}
