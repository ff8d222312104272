import sql, { join, type Sql } from 'sql-template-tag';

/** The condition for a filter that the caller may have left out. */
export const ifGiven = <Value>(
  value: Value | null | undefined,
  condition: (value: Value) => Sql,
): Sql | null => (value === undefined || value === null ? null : condition(value));

export const allOf = (conditions: (Sql | null)[]): Sql =>
  join([sql`true`, ...conditions.filter((condition) => condition !== null)], ' and ');
