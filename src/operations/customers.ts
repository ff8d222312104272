/** Who may read a customer or a group, and what people change about a customer. */
import { inScope, type Caller } from '../domain/actor.js';
import { Refusal } from '../domain/refusal.js';
import { idsOf } from '../domain/sets.js';
import { customerErased, customerOutOfSight, groupOutOfSight } from '../messages/records.js';
import { audit } from '../store/audit.js';
import {
  findCustomerRecord,
  isOnItsWayTo,
  lockCustomers,
  saveCustomerFields,
  type CustomerFields,
  type CustomerRecord,
  type EditableCustomer,
} from '../store/customerRecords.js';
import type { Queryable, Transaction } from '../store/database.js';
import { erasePersonalData } from '../store/erasure.js';
import { findGroupRecord, type GroupRecord } from '../store/groupRecords.js';
import { lockMembers } from '../store/members.js';
import type { Services } from './services.js';

export const CUSTOMER_FIELD_LENGTH = 200;

/** A receiver may read the record before the takeover: it is their brief. */
export async function visibleCustomer(db: Queryable, caller: Caller, id: string): Promise<CustomerRecord> {
  const customer = await findCustomerRecord(db, id);
  const { scope } = caller;
  if (customer) {
    if (scope === null || customer.owners.some((owner) => inScope(caller, owner.id))) return customer;
    if (await isOnItsWayTo(db, { customer: id }, scope)) return customer;
  }
  throw new Refusal('not_found', 'unknown_customer', customerOutOfSight);
}

export async function visibleGroup(db: Queryable, caller: Caller, id: string): Promise<GroupRecord> {
  const group = await findGroupRecord(db, id);
  if (group && inScope(caller, group.ownerId)) return group;
  if (group && (await isOnItsWayTo(db, { group: id }, caller.scope ?? []))) return group;
  throw new Refusal('not_found', 'unknown_group', groupOutOfSight);
}

/** Locks a customer to whose record the caller is about to add something. */
export async function lockForWriting(tx: Transaction, caller: Caller, id: string): Promise<EditableCustomer> {
  await visibleCustomer(tx, caller, id);
  const [customer] = await lockCustomers(tx, [id]);
  if (customer?.erasedAt !== null) throw new Refusal('conflict', 'customer_erased', customerErased);
  return customer;
}

export const patchCustomer = (
  { db, clock }: Services,
  caller: Caller,
  id: string,
  patch: Partial<CustomerFields>,
) =>
  db.transaction(async (tx): Promise<CustomerRecord> => {
    const customer = await lockForWriting(tx, caller, id);
    await saveCustomerFields(tx, [{ ...customer, ...patch }]);
    // The audit trail cannot be erased, so it gets the names of the fields and not their values.
    const detail = { fields: Object.keys(patch) };
    await audit(
      tx,
      caller,
      { action: 'customer.changed', subjects: [`customer:${id}`], detail },
      clock.now(),
    );
    return visibleCustomer(tx, caller, id);
  });

export const eraseCustomer = ({ db, clock }: Services, caller: Caller, id: string) =>
  db.transaction(async (tx): Promise<CustomerRecord> => {
    const { owners } = await visibleCustomer(tx, caller, id);
    // A decision holds its giver's lock, so none can store facts that it read before the erasure.
    await lockMembers(tx, idsOf(owners));
    const now = clock.now();
    await erasePersonalData(tx, id, now);
    await audit(tx, caller, { action: 'customer.erased', subjects: [`customer:${id}`] }, now);
    return visibleCustomer(tx, caller, id);
  });
