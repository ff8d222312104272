import type { Actor } from '../../domain/actor.js';
import { invalidField } from '../../domain/refusal.js';
import { byId, chunks } from '../../domain/sets.js';
import { BadCell, readLabel } from '../../files/values.js';
import { exportInParts, shown } from '../../messages/imports.js';
import { customerErased, unknownCustomer } from '../../messages/records.js';
import { audit } from '../../store/audit.js';
import {
  countCustomersNotErased,
  customersNotErased,
  lockCustomers,
  saveCustomerFields,
  type CustomerFields,
  type EditableCustomer,
} from '../../store/customerRecords.js';
import type { Queryable } from '../../store/database.js';
import { CUSTOMER_FIELD_LENGTH } from '../customers.js';
import type { Services } from '../services.js';
import { planChanges, type ImportOutcome } from './changes.js';
import { openFile } from './header.js';
import { writeSheet, type Column, type FileOptions, type Sheet } from './sheet.js';

/** A part this large stays well within what an import takes, and is written in seconds. */
export const CUSTOMERS_PER_EXPORT = 100_000;

const CUSTOMERS_PER_STATEMENT = 20_000;

const attribute = (field: keyof CustomerFields, zh: string, aliases: string[]): Column<EditableCustomer> => ({
  title: { zh, en: field },
  aliases,
  write: (customer) => customer[field],
  read(cell, customer) {
    if (cell !== '' && customer.erasedAt !== null) throw new BadCell(customerErased);
    return { ...customer, [field]: readLabel(cell, CUSTOMER_FIELD_LENGTH, [customer[field]]) || null };
  },
});

const SHEET: Sheet<EditableCustomer> = {
  key: {
    title: { zh: '客户ID', en: 'id' },
    aliases: ['external_userid', '外部联系人ID', 'customer', 'customer id'],
    write: (customer) => customer.id,
  },
  columns: [
    { title: { zh: '客户名称', en: 'name' }, aliases: ['姓名', '名称', '昵称'], write: ({ name }) => name },
    attribute('region', '区域', ['地区', 'regions']),
    attribute('industry', '行业', ['industries']),
    attribute('language', '语言', ['语种', 'languages']),
    attribute('tier', '客户等级', ['等级', '级别', '客户级别', 'tiers']),
    attribute('company', '公司', ['企业', '公司名称', '企业名称']),
    attribute('externalId', '外部编号', ['外部ID', 'CRM编号', 'CRM ID']),
  ],
};

export async function importCustomers(
  { db, clock }: Pick<Services, 'db' | 'clock'>,
  actor: Actor,
  bytes: Buffer,
  dryRun: boolean,
): Promise<ImportOutcome> {
  const file = await openFile(bytes, SHEET);
  // PostgreSQL takes no NUL, and the row that has one is refused below.
  const ids = file.rows.map(({ cells }) => cells[file.keyIndex] ?? '').filter((id) => !id.includes('\0'));
  return db.transaction(async (tx) => {
    const customers = byId(await lockCustomers(tx, ids));
    function find(id: string): EditableCustomer {
      const customer = customers.get(id);
      if (!customer) throw new BadCell(unknownCustomer(shown(id)));
      return customer;
    }
    const { changed, outcome } = planChanges(file, { find }, dryRun);
    if (dryRun || changed.length === 0) return outcome;

    for (const some of chunks(changed, CUSTOMERS_PER_STATEMENT)) await saveCustomerFields(tx, some);
    const detail = { rows: outcome.rows, changed: outcome.changed };
    await audit(tx, actor, { action: 'customers.imported', subjects: ['customers'], detail }, clock.now());
    return outcome;
  });
}

/** `part` counts from 1. It may be left out when one part holds all. */
export async function exportCustomers(db: Queryable, options: FileOptions, part?: number): Promise<Buffer> {
  const parts = Math.ceil((await countCustomersNotErased(db)) / CUSTOMERS_PER_EXPORT);
  if (part === undefined && parts > 1) {
    throw invalidField('part', 'export_in_parts', exportInParts(parts, CUSTOMERS_PER_EXPORT));
  }
  const skipped = ((part ?? 1) - 1) * CUSTOMERS_PER_EXPORT;
  return writeSheet(SHEET, await customersNotErased(db, skipped, CUSTOMERS_PER_EXPORT), options);
}

export const customerTemplate = (options: FileOptions): Promise<Buffer> => writeSheet(SHEET, [], options);
