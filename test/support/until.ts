import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `condition` gives something truthy, and returns that. What it throws fails the test at once. */
export async function until<Value>(
  description: string,
  condition: () => Value | Falsy | Promise<Value | Falsy>,
  { timeoutMs = 60_000 }: { timeoutMs?: number } = {},
): Promise<Value> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 200)) {
    const value = await condition();
    if (value) return value;
    if (Date.now() >= deadline) throw new Error(`Gave up after ${timeoutMs} ms waiting until ${description}`);
    await sleep(pause);
  }
}
