import { Refusal } from '../domain/refusal.js';

/** What the person at the terminal is told. Only a fault in the program itself shows its stack. */
export function explainFailure(error: unknown): string {
  if (error instanceof Refusal) return error.text.en;
  if (error instanceof AggregateError) return error.errors.map(explainFailure).join('\n');
  if (error instanceof TypeError || error instanceof RangeError) return error.stack ?? error.message;
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}\n${explainFailure(error.cause)}` : error.message;
}
