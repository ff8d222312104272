import { setFlagsFromString } from 'node:v8';
import { readConfig } from '../runtime/config.js';
import { createLogger } from '../runtime/logger.js';
import { startHandover, type ProcessRole } from '../runtime/start.js';
import { interrupted } from './interrupt.js';

export async function serve(role: ProcessRole): Promise<void> {
  // On a large machine V8 lets each heap reach four times what is alive before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const config = readConfig(process.env);
  const log = createLogger(config.logLevel);
  const stopRequested = interrupted();
  const handover = await startHandover(config, { log, role });
  log.info({ role, url: handover.url, temporalUiUrl: handover.temporalUiUrl }, 'Handover is running');
  // Past the logger, which may be silent or shipped elsewhere.
  if (handover.newAdminKey)
    console.error(`Your admin API key, shown only this once: ${handover.newAdminKey}`);
  try {
    await Promise.race([stopRequested, handover.failure]);
  } finally {
    log.info('Handover is stopping');
    await handover.stop();
  }
  log.info('Handover has stopped');
}
