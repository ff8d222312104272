import { z } from 'zod';
import type { Language } from '../../domain/text.js';
import type { HoldingKind, Skipped } from '../../domain/transfer.js';
import { problemText } from '../../messages/transfer.js';
import { holdingNames } from '../../store/batchLists.js';
import type { Queryable } from '../../store/database.js';
import { holdingFields, problemCodeSchema } from './transfers.js';

export async function holdingPresenter(db: Queryable, kind: HoldingKind, namedIds: string[]) {
  const names = await holdingNames(db, kind, namedIds);
  const neither = { customer: null, customerName: null, group: null, groupName: null };
  return (id: string) => {
    const name = names.get(id) ?? null;
    return kind === 'group'
      ? { ...neither, group: id, groupName: name }
      : { ...neither, customer: id, customerName: name };
  };
}

export const skippedSchema = z
  .object({ ...holdingFields, problem: problemCodeSchema, reason: z.string() })
  .meta({ id: 'Skipped' });

export async function presentSkipped(
  db: Queryable,
  kind: HoldingKind,
  skipped: Skipped[],
  language: Language,
) {
  // Anyone can name any id in a request, and must not learn the name of a colleague's customer by it.
  const giversOwn = skipped
    .filter(({ problem }) => problem.code !== 'not_givers')
    .map(({ subject }) => subject);
  const holding = await holdingPresenter(db, kind, giversOwn);
  return skipped.map(({ subject, problem }) => ({
    ...holding(subject),
    problem: problem.code,
    reason: problemText(problem, kind)[language],
  }));
}
