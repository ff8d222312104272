import { after } from '../../domain/clock.js';
import type { StoredEvent } from '../../domain/cue.js';
import { distinct, idsOf } from '../../domain/sets.js';
import { DEPARTURE_LAG_MS, useridKey } from '../../domain/wecomRules.js';
import { unsettledAmong } from '../../store/departures.js';
import { readMembers, refreshDirectory, renameMember } from '../corp/directory.js';
import { reportDeparted, reviewUnavailableMembers } from '../corp/unavailable.js';
import { findDepartures } from '../departures/index.js';
import type { Services } from '../services.js';

const ABSENT = ['missing', 'quit', 'departed'];

/** Reads the members that the events name. Returns the events of those whose departure may yet show. */
export async function syncMembers(services: Services, events: StoredEvent[]): Promise<number[]> {
  const { db, clock } = services;
  const cues = events.map(({ cue }) => cue);
  for (const cue of cues) {
    if (cue.type === 'member.changed' && cue.newUserid)
      await renameMember(services, cue.member, cue.newUserid);
  }
  if (cues.some(({ type }) => type === 'directory.changed')) await refreshDirectory(services);

  const named = events.flatMap(({ cue, ...event }) => {
    const userid = (cue.type === 'member.changed' && cue.newUserid) || ('member' in cue && cue.member);
    return userid ? { ...event, type: cue.type, userid } : [];
  });
  const read = await readMembers(services, distinct(named.map(({ userid }) => userid)));
  const members = new Map(read.map((member) => [useridKey(member.userid), member]));
  const reported = named.filter(({ type }) => type === 'member.departed').map(({ userid }) => userid);
  if (reported.length > 0) await reportDeparted(services, reported);

  const suspects = named.flatMap((event) => {
    const member = members.get(useridKey(event.userid));
    const mayHaveLeft = event.type === 'member.deleted' || (member && ABSENT.includes(member.status));
    return mayHaveLeft ? { ...event, member } : [];
  });
  if (suspects.length > 0 || cues.some(({ type }) => type === 'departures.check'))
    await findDepartures(services);
  await reviewUnavailableMembers(services);

  const unsettled = await unsettledAmong(db, distinct(suspects.map(({ member }) => member?.id)));
  const isRecent = ({ receivedAt }: { receivedAt: Date }) =>
    after(receivedAt, DEPARTURE_LAG_MS) > clock.now();
  return idsOf(
    suspects.filter((event) => isRecent(event) && (!event.member || unsettled.includes(event.member.id))),
  );
}
