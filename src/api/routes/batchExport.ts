import { DateTime } from 'luxon';
import { z } from 'zod';
import { holdingKindOf } from '../../domain/transfer.js';
import { MEDIA_TYPES, TABLE_FORMATS, writeTable } from '../../files/writeTable.js';
import { batchHeader, stateNames } from '../../messages/batchExport.js';
import { currentPolicy } from '../../store/policies.js';
import { listTransferRows } from '../../store/transferLists.js';
import { idParams } from '../fields.js';
import { route } from '../route.js';
import { visibleBatch } from '../views/batches.js';
import { transferPresenter } from '../views/transfers.js';

export const batchExportRoute = route({
  method: 'get',
  path: '/v1/batches/{id}/export',
  summary: 'Download the transfers of a batch as a table',
  role: 'manager',
  params: idParams,
  query: z.object({ format: z.enum(TABLE_FORMATS).default('csv') }),
  reply: { mediaTypes: Object.values(MEDIA_TYPES) },
  async handle(request) {
    const {
      services: { db, clock },
      caller,
      params,
      query: { format },
      language,
    } = request;
    const batch = await visibleBatch(request, params.id);
    const [transfers, present, { timeZone }] = await Promise.all([
      listTransferRows(db, caller.scope, { batch: batch.id, limit: null }, clock.now()),
      transferPresenter(db, language),
      currentPolicy(db),
    ]);
    const header = batchHeader(holdingKindOf(batch)).map((title) => title[language]);
    const rows = transfers
      .map(present)
      .map((transfer) => [
        transfer.id,
        transfer.customer ?? transfer.group,
        transfer.customerName ?? transfer.groupName,
        transfer.from,
        transfer.fromName,
        transfer.to,
        transfer.toName,
        stateNames[transfer.state][language],
        transfer.reason,
        transfer.closedAt &&
          DateTime.fromJSDate(transfer.closedAt, { zone: timeZone }).toFormat('yyyy-MM-dd HH:mm:ss'),
      ]);
    const content = await writeTable(format, header, rows);
    return { name: `batch-${batch.id}.${format}`, mediaType: MEDIA_TYPES[format], content };
  },
});
