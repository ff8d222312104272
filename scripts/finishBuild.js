// What `tsc` leaves undone: the workflow bundle, which halves a worker's start, and the command's mode.
import { chmod, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

const inDist = (path) => fileURLToPath(new URL(`../dist/${path}`, import.meta.url));

const workflowsPath = inDist('workflows/index.js');
const { code } = await bundleWorkflowCode({
  workflowsPath,
  // One copy for all executions, so no module there may keep state of its own.
  preloadModules: [workflowsPath],
  logger: new DefaultLogger('WARN'),
});
await writeFile(inDist('workflows.bundle.js'), code);
await chmod(inDist('cli/main.js'), 0o755);
