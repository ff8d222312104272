import { constants } from 'node:os';
import { stopServers } from './servers.js';

export function mochaGlobalSetup() {
  // The servers run in sessions of their own, so an interrupted run has to end them itself.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => stopServers().finally(() => process.exit(128 + constants.signals[signal])));
  }
}

export const mochaGlobalTeardown = stopServers;
