/** The doctor's checks of PostgreSQL, Temporal and the workers. They migrate and register nothing. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import { MINUTE, SECOND } from '../domain/clock.js';
import { databaseFails, notCreatedYet, noWorker, passed, temporalFails } from '../messages/doctor.js';
import { failed, failedBefore, ok, skipped, type Finding } from '../operations/doctor/finding.js';
import { refuseOtherCorp } from '../operations/installation.js';
import type { Config } from '../runtime/config.js';
import { createLogger } from '../runtime/logger.js';
import { findDatabase, findTemporal, type Teardown } from '../runtime/storage.js';
import { openDatabase } from '../store/database.js';
import { isMigrated } from '../store/migrate.js';
import { explainFailure } from './failure.js';

const TIMEOUT_MS = 5 * SECOND;
/** An idle worker asks anew every minute, and Temporal remembers a dead one for five. */
const FRESH_POLL_MS = 2 * MINUTE;

const log = createLogger('silent');
const detailOf = (error: unknown) => explainFailure(error).replaceAll('\n', ' ');

export async function checkDatabase(config: Config, teardown: Teardown): Promise<Finding[]> {
  if (!config.databaseUrl && !existsSync(join(config.dataDir, 'postgres'))) {
    return [skipped('database', notCreatedYet(config.dataDir))];
  }
  try {
    const url = await findDatabase(config, log, teardown);
    if (await isMigrated(url)) {
      const db = openDatabase({ url, onError: () => undefined });
      await refuseOtherCorp(db, config.wecom.corpId).finally(() => db.close());
    }
    return [ok('database', passed.database)];
  } catch (error) {
    return [failed('database', databaseFails(detailOf(error)))];
  }
}

async function countWorkers({ workflowService }: Connection, namespace: string, name: string) {
  await workflowService.describeNamespace({ namespace });
  const { pollers } = await workflowService.describeTaskQueue({
    namespace,
    taskQueue: { name },
    taskQueueType: proto.temporal.api.enums.v1.TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
  });
  const freshFrom = (Date.now() - FRESH_POLL_MS) / SECOND;
  return pollers.filter(({ lastAccessTime }) => Number(lastAccessTime?.seconds) > freshFrom).length;
}

export async function checkTemporal(config: Config, teardown: Teardown): Promise<Finding[]> {
  const { namespace, taskQueue } = config.temporal;
  const idle = failed('worker', noWorker(taskQueue));
  if (!config.temporal.connection && !existsSync(join(config.dataDir, 'temporal'))) {
    return [skipped('temporal', notCreatedYet(config.dataDir)), idle];
  }
  try {
    const { connection: options } = await findTemporal(config, log, teardown);
    // Without the interceptor that retries, so that the first refusal is the answer.
    const connection = Connection.lazy({ ...options, interceptors: [] });
    teardown.add(() => connection.close());
    const workers = await connection.withDeadline(Date.now() + TIMEOUT_MS, () =>
      countWorkers(connection, namespace, taskQueue),
    );
    return [
      ok('temporal', passed.temporal(namespace)),
      workers > 0 ? ok('worker', passed.worker(workers)) : idle,
    ];
  } catch (error) {
    return failedBefore(['worker'], 'temporal', temporalFails(detailOf(error)));
  }
}
