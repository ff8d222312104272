import type { Text } from './text.js';

export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'too_large'
  | 'too_many'
  | 'unavailable';

/** One cause among several: a field of a request, a cell of a file, or a customer or group. */
export interface RefusalDetail {
  text: Text;
  field?: string;
  row?: number;
  column?: string;
  customer?: string;
  group?: string;
}

/** A request that cannot be carried out. Thrown inside a transaction, it leaves nothing half-applied. */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    /** Stable, for programs. */
    readonly code: string,
    readonly text: Text,
    readonly details: RefusalDetail[] = [],
  ) {
    // The text may name a customer, and messages end up in logs and workflow histories.
    super(code);
    this.name = 'Refusal';
  }
}

export const invalidField = (field: string, code: string, text: Text): Refusal =>
  new Refusal('invalid', code, text, [{ field, text }]);
