import { explain } from '../decision/explain.js';
import { byId } from '../domain/sets.js';
import type { Text } from '../domain/text.js';
import { explanationText } from '../messages/decision.js';
import { notDecidedYet, transferReason } from '../messages/transfer.js';
import { findEvidence } from '../store/decisions.js';
import { listDepartments } from '../store/members.js';
import { findTransfer } from '../store/transfers.js';
import { knownMember } from './knownMember.js';
import { notFound } from './refuse.js';
import type { Services } from './services.js';

/** Why this member did or did not get the customer, by the facts and the policy of the latest decision. */
export async function explainTransfer({ db }: Services, transferId: number, userid: string): Promise<Text> {
  const transfer = await findTransfer(db, transferId);
  if (!transfer) throw notFound('no_such_transfer');
  const member = await knownMember(db, userid, 'member');
  const departments = byId(await listDepartments(db));
  const departmentName = (id: number) => departments.get(id)?.name ?? null;
  const evidence = await findEvidence(db, transferId);
  if (!evidence) return transferReason(transfer, { receiver: null, departmentName }) ?? notDecidedYet;
  return explanationText(explain(evidence, member.id), { kind: transfer.kind, departmentName });
}
