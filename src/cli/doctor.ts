import type { Language } from '../domain/text.js';
import { CHECKS } from '../messages/doctor.js';
import { checkCallbacks } from '../operations/doctor/callbacks.js';
import type { Finding } from '../operations/doctor/finding.js';
import { checkWeCom } from '../operations/doctor/wecom.js';
import { readConfig, type Config } from '../runtime/config.js';
import { originOf } from '../runtime/origin.js';
import { Teardown } from '../runtime/storage.js';
import { createWeComClient } from '../wecom/client.js';
import { memoryTokens } from '../wecom/tokens.js';
import { checkDatabase, checkTemporal } from './doctorServers.js';
import { interrupted } from './interrupt.js';

const MARKS: Record<Finding['outcome'], string> = {
  ok: 'ok',
  warning: 'WARN',
  failed: 'FAIL',
  skipped: '--',
};
const MARK_WIDTH = 6;

export async function examine(config: Config): Promise<Finding[]> {
  const { wecom, callbacks, publicUrl, host, port } = config;
  const baseUrl = publicUrl ?? originOf(host, port);
  const teardown = new Teardown();
  const checks = [
    // With a token of its own, since a stored one would outlive a wrong secret.
    checkWeCom(createWeComClient({ ...wecom, tokens: memoryTokens() })),
    checkCallbacks({ corpId: wecom.corpId, callbacks, baseUrl, isPublic: publicUrl !== undefined }),
    checkDatabase(config, teardown),
    checkTemporal(config, teardown),
  ];
  await Promise.allSettled(checks);
  await teardown.run();
  return (await Promise.all(checks)).flat();
}

/** Prints the findings, and returns the exit status. */
export async function runDoctor({ language }: { language: Language }): Promise<number> {
  const config = readConfig(process.env);
  // Every check has a time limit, and an embedded server that one of them started must be stopped.
  void interrupted();
  const findings = await examine(config);
  for (const { check, outcome, reason, remedy } of findings) {
    console.log(`${MARKS[outcome].padEnd(MARK_WIDTH)}${CHECKS[check][language]}: ${reason[language]}`);
    if (remedy) console.log(`${''.padEnd(MARK_WIDTH)}→ ${remedy[language]}`);
  }
  return findings.some(({ outcome }) => outcome === 'failed') ? 1 : 0;
}
