import { z } from 'zod';
import { MAX_FILE_BYTES } from '../../files/table.js';
import { MEDIA_TYPES, TABLE_FORMATS, type TableFormat } from '../../files/writeTable.js';
import { SHOWN_CHANGES } from '../../operations/imports/changes.js';
import {
  CUSTOMERS_PER_EXPORT,
  customerTemplate,
  exportCustomers,
  importCustomers,
} from '../../operations/imports/customers.js';
import { exportMembers, importMembers, memberTemplate } from '../../operations/imports/members.js';
import { flag, numericId } from '../fields.js';
import { route, type Download } from '../route.js';

const mediaTypes = Object.values(MEDIA_TYPES);
const cell = z.union([z.string(), z.number(), z.null()]);

const outcome = z
  .object({
    dryRun: z.boolean(),
    rows: z.int(),
    changed: z.int(),
    unchanged: z.int(),
    changes: z
      .array(z.object({ row: z.int(), id: z.string(), column: z.string(), from: cell, to: cell }))
      .describe(`The first ${SHOWN_CHANGES} cells that change`),
  })
  .meta({ id: 'ImportOutcome' });

const upload = {
  method: 'post',
  query: z.object({ dryRun: flag.default(false) }),
  body: { maxBytes: MAX_FILE_BYTES, mediaTypes },
  reply: outcome,
} as const;

const formatQuery = z.object({ format: z.enum(TABLE_FORMATS).default('csv') });
const download = { method: 'get', query: formatQuery, reply: { mediaTypes } } as const;

const fileOf = (name: string, format: TableFormat, content: Buffer): Download => ({
  name: `${name}.${format}`,
  mediaType: MEDIA_TYPES[format],
  content,
});

export const importRoutes = [
  route({
    ...upload,
    path: '/v1/imports/members',
    summary: "Import members' attributes from a CSV or XLSX file, all or nothing",
    role: 'manager',
    handle: ({ services, caller, body, query }) => importMembers(services, caller, body, query.dryRun),
  }),
  route({
    ...upload,
    path: '/v1/imports/customers',
    summary: "Import customers' attributes from a CSV or XLSX file, all or nothing",
    role: 'admin',
    handle: ({ services, caller, body, query }) => importCustomers(services, caller, body, query.dryRun),
  }),
  route({
    ...download,
    path: '/v1/imports/members/template',
    summary: 'Download an empty file of members',
    role: 'manager',
    handle: async ({ services, language, query: { format } }) =>
      fileOf('members-template', format, await memberTemplate(services.db, { format, language })),
  }),
  route({
    ...download,
    path: '/v1/imports/customers/template',
    summary: 'Download an empty file of customers',
    role: 'manager',
    handle: async ({ language, query: { format } }) =>
      fileOf('customers-template', format, await customerTemplate({ format, language })),
  }),
  route({
    ...download,
    path: '/v1/exports/members',
    summary: "Export members' attributes as a file that imports again",
    role: 'manager',
    handle: async ({ services, caller, language, query: { format } }) =>
      fileOf('members', format, await exportMembers(services.db, caller, { format, language })),
  }),
  route({
    ...download,
    path: '/v1/exports/customers',
    summary: "Export customers' attributes as a file that imports again",
    role: 'admin',
    query: formatQuery.extend({
      part: numericId.optional().describe(`From 1; needed beyond ${CUSTOMERS_PER_EXPORT} customers`),
    }),
    async handle({ services, language, query: { format, part } }) {
      const name = part === undefined ? 'customers' : `customers-${part}`;
      return fileOf(name, format, await exportCustomers(services.db, { format, language }, part));
    },
  }),
];
