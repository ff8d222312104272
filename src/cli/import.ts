import { readFile, stat } from 'node:fs/promises';
import { SYSTEM, type Caller } from '../domain/actor.js';
import { systemClock } from '../domain/clock.js';
import { Refusal } from '../domain/refusal.js';
import { refuseOversized } from '../files/readTable.js';
import { atCell, imported, shown } from '../messages/imports.js';
import { importCustomers } from '../operations/imports/customers.js';
import { importMembers } from '../operations/imports/members.js';
import type { Database } from '../store/database.js';

const IMPORTS = { members: importMembers, customers: importCustomers };

const COMMAND_LINE: Caller = { ...SYSTEM, readOnly: false, scope: null };

const isFileError = (error: unknown): error is Error => error instanceof Error && 'path' in error;

/** Prints the outcome, and returns the exit status. */
export async function runImport(
  db: Database,
  kind: keyof typeof IMPORTS,
  file: string,
  { dryRun = false }: { dryRun?: boolean },
): Promise<number> {
  try {
    refuseOversized((await stat(file)).size);
    const outcome = await IMPORTS[kind](
      { db, clock: systemClock },
      COMMAND_LINE,
      await readFile(file),
      dryRun,
    );
    for (const { id, column, from, to } of dryRun ? outcome.changes : []) {
      console.log(`${id}, ${column}: "${shown(String(from ?? ''))}" → "${shown(String(to ?? ''))}"`);
    }
    console.log(imported(outcome).en);
    return 0;
  } catch (error) {
    if (error instanceof Refusal) {
      console.error([error.text, ...error.details.slice(1).map(atCell)].map((text) => text.en).join('\n'));
    } else if (isFileError(error)) console.error(`Cannot read the file: ${error.message}`);
    else throw error;
    return 1;
  }
}
