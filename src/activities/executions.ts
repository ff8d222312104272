import { WorkflowNotFoundError, type Client } from '@temporalio/client';
import type { Executions } from '../operations/executions/revive.js';

export const executionsIn = (temporal: Client, taskQueue: string): Executions => ({
  async runningIds() {
    const ids = new Set<string>();
    const query = `ExecutionStatus = 'Running' AND TaskQueue = '${taskQueue}'`;
    for await (const { workflowId } of temporal.workflow.list({ query })) ids.add(workflowId);
    return ids;
  },

  async statusOf(workflowId) {
    try {
      const { name } = (await temporal.workflow.getHandle(workflowId).describe()).status;
      if (name === 'RUNNING' || name === 'CONTINUED_AS_NEW') return 'running';
      return name === 'COMPLETED' ? 'completed' : 'stopped';
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return 'stopped';
      throw error;
    }
  },
});
