import assert from 'node:assert/strict';
import { Client, Connection } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import { createLogger } from '../../src/runtime/logger.js';
import { installRuntime } from '../../src/runtime/worker.js';
import { freshNamespace, workflowBundle } from '../support/temporal.js';
import { until } from '../support/until.js';

/** The moment lasts milliseconds, so it is aimed at many times, with steps that do nothing. */
const TRIES = 20;

describe('a parent that is cancelled while it starts a child', () => {
  it('rolls back all the same', async () => {
    installRuntime(createLogger('silent'));
    const { address, namespace } = await freshNamespace();
    const client = new Client({ connection: await Connection.connect({ address }), namespace });
    const connection = await NativeConnection.connect({ address });
    const [asked, rolledBack] = [new Set<number>(), new Set<number>()];
    const view = { state: 'initiated', version: 1, receiver: 'rep', problem: null, deadlineInMs: null };
    const nothing = async () => undefined;
    const activities = {
      ...{ assignReceivers: nothing, sendDueCustomers: nothing, childrenStarted: nothing },
      async nextChildren({ batchId }) {
        const child = {
          workflowId: `child/${batchId}`,
          transferId: batchId,
          customer: 'wm1',
          giver: 'leaver',
          view,
        };
        const children = asked.has(batchId) ? [] : [child];
        asked.add(batchId);
        return { children, childrenPerSecond: 100_000 };
      },
      batchProgress: async () => ({ state: 'running', details: '', inMs: 3_600_000 }),
      rollBackUnsent: async ({ batchId }) => void rolledBack.add(batchId),
    };
    const taskQueue = 'race';
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      activities,
      workflowBundle: await workflowBundle(),
    });

    await worker.runUntil(async () => {
      for (let batchId = 1; batchId <= TRIES; batchId++) {
        const parent = await client.workflow.start('departure', {
          workflowId: `parent/${batchId}`,
          taskQueue,
          args: [{ batchId }],
        });
        while (!asked.has(batchId)) await parent.describe();
        // Each try lets a few more calls pass first.
        for (let calls = 0; calls < batchId % 5; calls++) await parent.describe();
        await parent.cancel();
        await until(`batch ${batchId} is rolled back`, () => rolledBack.has(batchId));
      }
    });
    assert.equal(rolledBack.size, TRIES);
    await Promise.all([connection.close(), client.connection.close()]);
  });
});
