import { setTimeout as sleep } from 'node:timers/promises';

/** A different company each day, unless BENCH_SEED fixes it. */
export const SEED = Number(process.env.BENCH_SEED ?? Math.floor(Date.now() / 86_400_000));

/** Returns the moment at which the condition was first seen to hold. */
export async function waitFor(condition: () => unknown, everyMs: number): Promise<number> {
  while (!(await condition())) await sleep(everyMs);
  return Date.now();
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timesOf(runs: number, work: () => Promise<unknown>): Promise<number[]> {
  const times = [];
  while (times.length < runs) times.push(await timed(work));
  return times;
}

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values: number[]) => percentile(values, 0.5);

export const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;

export const withSpread = (values: number[], show: (value: number) => string = seconds) =>
  `${show(median(values))} (${show(Math.min(...values))} to ${show(Math.max(...values))})`;

export function report(title: string, rows: (string | number)[][]): void {
  console.log(`\n${title}\n${rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
