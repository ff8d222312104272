import { z } from 'zod';
import { durationMs } from '../domain/policy.js';
import { originOf } from '../runtime/origin.js';
import { environmentFor } from '../simulator/credentials.js';
import { startSimulator } from '../simulator/index.js';
import { interrupted } from './interrupt.js';

const count = (least: number, most: number) => {
  const complaint = `must be a whole number from ${least} to ${most}`;
  return z
    .string()
    .regex(/^\d+$/, complaint)
    .transform(Number)
    .pipe(z.int().min(least, complaint).max(most, complaint));
};

const optionsSchema = z.object({
  host: z.string(),
  port: count(0, 65_535),
  members: count(3, 10_000),
  customers: count(0, 2_000_000),
  groups: count(0, 100_000),
  callbackBase: z.url({ protocol: /^http$/, error: 'must be an http:// address' }),
  takeoverDelay: z
    .string()
    .regex(/^\d{1,9}(ms|s|m|h)$/, 'must be a duration such as 30s or 24h')
    .transform(durationMs),
});

const flagOf = (option: string) => `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Only the settings go to standard output, so that it can be kept as an environment file. */
export async function runSimulator(given: unknown): Promise<void> {
  const { data, error } = optionsSchema.safeParse(given);
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `${flagOf(path.join())} ${message}.`).join('\n'));
  const { host, port, members, customers, groups, callbackBase, takeoverDelay } = data;
  const stopRequested = interrupted();
  const sim = await startSimulator({
    host,
    port,
    company: { members, relations: customers, groups },
    callbackBase,
    takeoverDelayMs: takeoverDelay,
  });
  const url = originOf(host, Number(new URL(sim.url).port));
  for (const [name, value] of Object.entries(environmentFor(url))) console.log(`${name}=${value}`);
  console.error(
    `A simulated WeCom with a made-up company is at ${url}. Start Handover with the settings above.`,
  );
  await stopRequested;
  await sim.close();
}
