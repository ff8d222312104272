import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { historyFromJSON } from '@temporalio/common/lib/proto-utils';
import { Worker } from '@temporalio/worker';
import { PARENT_WORKFLOWS, WORKFLOWS } from '../../src/domain/workflows.js';
import { installRuntime } from '../../src/runtime/worker.js';
import { createLogger } from '../../src/runtime/logger.js';
import { workflowBundle } from '../support/temporal.js';

const FOLDER = new URL('histories/', import.meta.url);

async function storedHistories() {
  const names = (await readdir(FOLDER)).filter((name) => name.endsWith('.jsonl'));
  const files = await Promise.all(names.map((name) => readFile(new URL(name, FOLDER), 'utf8')));
  return files
    .flatMap((file) => file.trim().split('\n'))
    .map((line) => JSON.parse(line))
    .map(({ workflowId, history }) => ({ workflowId, history: historyFromJSON(history) }));
}

const typeOf = ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name;

async function failuresOf(histories): Promise<string[]> {
  installRuntime(createLogger('silent'));
  const failures = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: await workflowBundle() },
    histories,
  )) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

describe('stored histories', () => {
  it('replay, for every workflow type', async () => {
    const histories = await storedHistories();
    const types = [...Object.values(PARENT_WORKFLOWS), ...Object.values(WORKFLOWS)];
    assert.deepEqual([...new Set(histories.map(typeOf))].sort(), types.sort());
    assert.deepEqual(await failuresOf(histories), []);
  });

  it('do not replay against code that takes other steps', async () => {
    const departure = (await storedHistories()).find((stored) => typeOf(stored) === 'departure')!;
    departure.history.events![0].workflowExecutionStartedEventAttributes!.workflowType!.name =
      'groupTransfer';
    assert.equal((await failuresOf([departure])).length, 1);
  });
});
