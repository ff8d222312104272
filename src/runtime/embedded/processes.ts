import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import pWaitFor from 'p-wait-for';
import { z } from 'zod';

export const run = promisify(execFile);

/** A pid alone is not enough: after a reboot, or in a new container, it belongs to somebody else. */
export const processIdentity = z.object({ pid: z.int().positive(), started: z.string() });
export type ProcessIdentity = z.infer<typeof processIdentity>;

const GRACE_MS = 30_000;

/** Slim Linux images have no `ps`, and other systems no /proc. */
async function stateOf(pid: number): Promise<{ state?: string; started: string }> {
  if (process.platform === 'linux') {
    const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
    const boot = await readFile('/proc/sys/kernel/random/boot_id', 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { state: fields[0], started: [boot.trim(), fields[19]].join('/') };
  }
  const { stdout } = await run('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    env: { TZ: 'UTC' },
  });
  const [state, ...started] = stdout.trim().split(/\s+/);
  return { state, started: started.join(' ') };
}

/** Nothing if the process has ended, even if it lingers as a zombie. */
export async function identify(pid: number): Promise<ProcessIdentity | undefined> {
  const found = await stateOf(pid).catch(() => undefined);
  return found && !found.state?.startsWith('Z') ? { pid, started: found.started } : undefined;
}

export async function isRunning({ pid, started }: ProcessIdentity): Promise<boolean> {
  return (await identify(pid))?.started === started;
}

/** Asks with SIGINT, which is PostgreSQL's fast shutdown, and insists with SIGKILL. */
export async function endProcess(target: ProcessIdentity): Promise<void> {
  for (const signal of ['SIGINT', 'SIGKILL']) {
    if (!(await isRunning(target))) return;
    process.kill(target.pid, signal);
    await pWaitFor(async () => !(await isRunning(target)), {
      timeout: { milliseconds: GRACE_MS, fallback: () => undefined },
    });
  }
}
