/** Safeguards of the built product, each with the edit that breaks it and the rule that must notice. */
import { cp, mkdtemp, readFile, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Safeguard {
  name: string;
  /** Below dist. */
  file: string;
  intact: string;
  broken: string;
  rules: string[];
}

export const SAFEGUARDS: Safeguard[] = [
  {
    name: 'only-a-takeover-completes',
    file: 'operations/confirming/results.js',
    intact: 'if (seen.doneAt.some(isNew))',
    broken: 'if (rows.length > 0)',
    rules: ['a transfer is completed that WeCom did not carry out'],
  },
  {
    name: 'a-lost-reply-is-no-failure',
    file: 'operations/sending/answers.js',
    intact: "if (action === 'unknown')",
    broken: "if (action === 'unknown') action = 'redecide'; if (false)",
    rules: [
      'a second receiver was tried while WeCom was still carrying out the first',
      'a transfer went to a person without a lasting cause',
      "a cap was exceeded on WeCom's side",
    ],
  },
  {
    name: 'holdings-count-against-the-cap',
    file: 'operations/deciding/assign.js',
    intact: 'return { situation, ...decide(',
    broken: 'for (const { load } of situation.members) load.holding = 0; return { situation, ...decide(',
    rules: ["a cap was exceeded on WeCom's side"],
  },
  {
    name: 'a-callback-is-stored-before-its-answer',
    file: 'operations/events.js',
    intact: 'await store(event);',
    broken: 'setTimeout(() => store(event).catch(() => {}), 5000);',
    rules: ['an acknowledged callback was not stored'],
  },
  {
    name: 'an-inherited-customer-is-not-new',
    file: 'operations/corp/arrival.js',
    intact: 'export const isNew = (standing, relations, relation) =>',
    broken: 'export const isNew = (standing, relations, relation) => true ||',
    rules: ['a customer was announced as new who is not'],
  },
  {
    name: 'a-passing-fault-is-waited-out',
    file: 'operations/sending/answers.js',
    intact: "if (action === 'unknown')",
    broken: "if (['unknown', 'retry'].includes(action)) action = 'human'; if (false)",
    rules: ['a transfer went to a person without a lasting cause'],
  },
  {
    name: 'a-failure-releases-its-reservation',
    file: 'operations/transfers/move.js',
    intact: 'await endOpenAttempts(',
    broken: "to === 'manual' || await endOpenAttempts(",
    rules: ['a reservation outlives its transfer, or differs from its target'],
  },
];

/** Throws unless the edit applies in exactly one place. */
export async function brokenFile(dist: string, { name, file, intact, broken }: Safeguard): Promise<string> {
  const parts = (await readFile(join(dist, file), 'utf8')).split(intact);
  if (parts.length !== 2) {
    throw new Error(`Cannot break ${name}: ${file} has "${intact}" ${parts.length - 1} times, not once.`);
  }
  return parts.join(broken);
}

/** A temporary folder whose `dist` lacks the safeguard. */
export async function copyWithout(dist: string, safeguard: Safeguard): Promise<string> {
  const text = await brokenFile(dist, safeguard);
  const folder = await mkdtemp(join(tmpdir(), 'handover-sabotage-'));
  await cp(dist, join(folder, 'dist'), { recursive: true });
  for (const name of ['node_modules', 'migrations', 'package.json']) {
    await symlink(join(dist, '..', name), join(folder, name));
  }
  await writeFile(join(folder, 'dist', safeguard.file), text);
  return folder;
}
