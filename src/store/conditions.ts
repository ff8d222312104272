import sql, { join, raw, type Sql } from 'sql-template-tag';

/** The condition for a filter that the caller may have left out. */
export const ifGiven = <Value>(
  value: Value | null | undefined,
  condition: (value: Value) => Sql,
): Sql | null => (value === undefined || value === null ? null : condition(value));

export const allOf = (conditions: (Sql | null)[]): Sql =>
  join([sql`true`, ...conditions.filter((condition) => condition !== null)], ' and ');

/** Row by row through the index. For thousands of ids the planner would rather read a million rows. */
export const byIdIn = (table: 'customers' | 'groups', ids: string[]): Sql => sql`(
  select found.* from unnest(${[...new Set(ids)]}::text[]) wanted,
         lateral (select * from ${raw(table)} where id = wanted offset 0) found) as ${raw(table)}`;
