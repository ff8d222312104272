import { inScope, type Caller } from '../../domain/actor.js';
import type { Member } from '../../domain/member.js';
import { byId, idsOf } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import { BadCell } from '../../files/values.js';
import { lostZeros, shown } from '../../messages/imports.js';
import { ownSupervisor } from '../../messages/records.js';
import { unknownMember } from '../../messages/requests.js';
import { audit } from '../../store/audit.js';
import type { Queryable } from '../../store/database.js';
import { listMembers, saveMemberSettings } from '../../store/memberRecords.js';
import { lockMembers } from '../../store/members.js';
import { wakeAllOpen } from '../../store/outbox.js';
import { currentPolicy } from '../../store/policies.js';
import type { Services } from '../services.js';
import { planChanges, type ImportOutcome } from './changes.js';
import { openFile } from './header.js';
import { memberSheet, pairedLeave, type MemberRow } from './memberSheet.js';
import { writeSheet, type FileOptions } from './sheet.js';

async function memberRows(db: Queryable): Promise<MemberRow[]> {
  const members = await listMembers(db, { scope: null });
  const supervisors = byId(members);
  return members.map((member) => ({
    ...member,
    supervisor: supervisors.get(member.supervisorId ?? 0)?.userid ?? null,
    leaveEnds: { from: member.leave.map(({ from }) => from), to: member.leave.map(({ to }) => to) },
  }));
}

/** A spreadsheet makes 7 of the userid 007. That is pointed out and not mended: 7 may be somebody else. */
function finderAmong<Row extends Member>(members: Row[]): (userid: string) => Row {
  const byUserid = new Map(members.map((member) => [useridKey(member.userid), member]));
  return (userid) => {
    const member = byUserid.get(useridKey(userid));
    if (member) return member;
    const padded = members.find((other) => other.userid.replace(/^0+/, '') === userid);
    throw new BadCell(padded ? lostZeros(userid, padded.userid) : unknownMember(shown(userid)));
  };
}

async function sheetFor(db: Queryable, members: MemberRow[]) {
  const find = finderAmong(members);
  return memberSheet((await currentPolicy(db)).timeZone, (userid, member) => {
    const supervisor = find(userid);
    if (supervisor.id === member.id) throw new BadCell(ownSupervisor);
    return supervisor;
  });
}

export async function importMembers(
  { db, clock }: Pick<Services, 'db' | 'clock'>,
  caller: Caller,
  bytes: Buffer,
  dryRun: boolean,
): Promise<ImportOutcome> {
  const known = await memberRows(db);
  const { sheet, check } = await sheetFor(db, known);
  const file = await openFile(bytes, sheet);
  const ids = idsOf(known).filter((id) => inScope(caller, id));
  return db.transaction(async (tx) => {
    if (!dryRun) await lockMembers(tx, ids);
    const locked = new Set(ids);
    const find = finderAmong((await memberRows(tx)).filter((member) => locked.has(member.id)));
    const { changed, outcome } = planChanges(file, { find, check }, dryRun);
    if (dryRun || changed.length === 0) return outcome;

    await saveMemberSettings(
      tx,
      changed.map((member) => ({ ...member, leave: pairedLeave(member) })),
    );
    await wakeAllOpen(tx);
    const subjects = changed.map((member) => `member:${member.userid}`);
    await audit(tx, caller, { action: 'member.imported', subjects }, clock.now());
    return outcome;
  });
}

export async function exportMembers(db: Queryable, caller: Caller, options: FileOptions): Promise<Buffer> {
  const members = await memberRows(db);
  const present = members.filter((member) => member.status !== 'departed' && inScope(caller, member.id));
  return writeSheet((await sheetFor(db, members)).sheet, present, options);
}

export const memberTemplate = async (db: Queryable, options: FileOptions): Promise<Buffer> =>
  writeSheet((await sheetFor(db, [])).sheet, [], options);
