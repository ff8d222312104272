// The baseline as a process of its own, with the product's WeCom client, callback reader and worker settings.
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import express from 'express';
import pg from 'pg';
import { readConfig } from '../../dist/runtime/config.js';
import { createLogger } from '../../dist/runtime/logger.js';
import { installRuntime, WORKER_TUNING } from '../../dist/runtime/worker.js';
import { createCallbackReader } from '../../dist/wecom/callback.js';
import { createWeComClient } from '../../dist/wecom/client.js';
import { memoryTokens } from '../../dist/wecom/tokens.js';
import { createActivities, SCHEMA } from './activities.js';

const config = readConfig(process.env);
const { connection, namespace, taskQueue } = config.temporal;
const db = new pg.Pool({ connectionString: config.databaseUrl, max: 20, options: '-c search_path=baseline' });
const wecom = createWeComClient({ ...config.wecom, tokens: memoryTokens() });
const temporal = new Client({ connection: await Connection.connect(connection), namespace });

await db.query(`create schema baseline; ${SCHEMA}`);
await db.query('insert into receivers (userid) select unnest($1::text[])', [
  await wecom.listServingMembers(),
]);

installRuntime(createLogger('warn'));
const workflowsPath = fileURLToPath(new URL('workflows.ts', import.meta.url));
const worker = await Worker.create({
  ...WORKER_TUNING,
  // The product's small cache would have these children, which are all at work at once, replay at every step.
  maxCachedWorkflows: 2000,
  connection: await NativeConnection.connect(connection),
  namespace,
  taskQueue,
  workflowsPath,
  bundlerOptions: { preloadModules: [workflowsPath] },
  activities: createActivities(db, wecom),
});

const app = express().get('/readyz', (_request, response) => response.end());
for (const source of ['app', 'contacts'] as const) {
  const reader = createCallbackReader({ ...config.callbacks[source], corpId: config.wecom.corpId, source });
  app.post(`/callbacks/${source}`, express.text({ type: () => true }), async (request, response) => {
    const event = reader.read(request.query, request.body);
    const isNew =
      event && (await db.query('insert into events values ($1) on conflict do nothing', [event.id])).rowCount;
    if (isNew && event.cue.type === 'member.deleted') {
      const giver = event.cue.member;
      await temporal.workflow.start('departure', {
        workflowId: `departure/${giver}`,
        taskQueue,
        args: [giver],
      });
    } else if (isNew && event.cue.type === 'relation.added') {
      await temporal.workflow.getHandle(`transfer/${event.cue.customer}`).signal('completed');
    }
    response.end();
  });
}
app.listen(config.port, config.host);
await worker.run();
