/** What Handover registers with Temporal: its search attributes and its two schedules. */
import {
  isGrpcServiceError,
  ScheduleAlreadyRunning,
  type Client,
  type ScheduleOptions,
} from '@temporalio/client';
import { status } from '@grpc/grpc-js';
import { SECOND } from '../domain/clock.js';
import { durationMs } from '../domain/policy.js';
import { SEARCH_ATTRIBUTES, WORKFLOWS } from '../domain/workflows.js';
import type { Services } from '../operations/services.js';
import { currentPolicy } from '../store/policies.js';

const KEYWORD = 2;
const RECONCILIATION_HOUR = 3;

export async function registerSearchAttributes({ log }: Services, temporal: Client): Promise<void> {
  const { namespace } = temporal.options;
  const { operatorService } = temporal.connection;
  try {
    const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
    const missing = Object.values(SEARCH_ATTRIBUTES).filter((name) => !(name in customAttributes));
    if (missing.length === 0) return;
    const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
    await operatorService.addSearchAttributes({ namespace, searchAttributes });
  } catch (error) {
    // Temporal Cloud has its own way to add them.
    const isRefused =
      isGrpcServiceError(error) && [status.PERMISSION_DENIED, status.UNIMPLEMENTED].includes(error.code);
    if (!isRefused) throw error;
    log.info(
      SEARCH_ATTRIBUTES,
      'This Temporal lets only an administrator add these Keyword search attributes',
    );
  }
}

/** Creates those that are missing. With `update`, those that exist are made to follow the policy. */
export async function registerSchedules(
  { db }: Services,
  temporal: Client,
  taskQueue: string,
  { update }: { update: boolean },
): Promise<void> {
  const { timing, timeZone } = await currentPolicy(db);
  const start = (workflowType: string) => ({ type: 'startWorkflow' as const, workflowType, taskQueue });
  // A schedule's period is whole seconds.
  const every = Math.ceil(durationMs(timing.poll) / SECOND) * SECOND;
  await register(temporal, update, {
    scheduleId: 'watch',
    spec: { intervals: [{ every }] },
    action: { ...start(WORKFLOWS.watch), workflowId: 'watch', workflowExecutionTimeout: '1 hour' },
    policies: { overlap: 'SKIP' },
  });
  await register(temporal, update, {
    scheduleId: 'reconciliation',
    spec: { calendars: [{ hour: RECONCILIATION_HOUR }], timezone: timeZone },
    action: { ...start(WORKFLOWS.reconciliation), workflowId: 'reconciliation/daily', args: [{}] },
    // A run that is stuck must not block the next, which ends it.
    policies: { overlap: 'ALLOW_ALL', catchupWindow: '12 hours' },
  });
}

async function register(temporal: Client, update: boolean, options: ScheduleOptions): Promise<void> {
  try {
    await temporal.schedule.create(options);
  } catch (error) {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    if (!update) return;
    const { scheduleId, spec, action, policies } = options;
    await temporal.schedule.getHandle(scheduleId).update(({ state }) => ({ spec, action, policies, state }));
  }
}
