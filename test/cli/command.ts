import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { stoppedAtEnd } from '../support/servers.js';
import { until } from '../support/until.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs the built command with these settings and none of the developer's own. */
export function handover(args: string[], env: Record<string, string | undefined> = {}) {
  const { PATH, HOME } = process.env;
  const child = spawn(process.execPath, [MAIN, ...args], { env: { PATH, HOME, ...env } });
  let output = '';
  let hasEnded = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  }
  const ended = once(child, 'close').then(([status]) => ((hasEnded = true), { status, output }));
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended);
  stoppedAtEnd(Promise.resolve({ stop: async () => void (await stop()) }));
  return {
    ended,
    stop,
    prints: (pattern: RegExp) =>
      until(
        `it prints ${pattern}`,
        () => {
          if (hasEnded && !pattern.test(output)) throw new Error(`It ended with:\n${output}`);
          return pattern.exec(output);
        },
        { timeoutMs: 110_000 },
      ),
  };
}

/** Something that is not Handover, on a port of its own. Once closed, it is a port where nothing listens. */
export async function bystander() {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    response.end('Somebody else');
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const port = String((server.address() as AddressInfo).port);
  const close = async () => void (await once(server.close(), 'close'));
  return { port, url: `http://127.0.0.1:${port}`, requests, close };
}

export async function unusedPort(): Promise<string> {
  const { port, close } = await bystander();
  await close();
  return port;
}
