import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Command } from './sharedServer.js';

/**
 * PGlite's server asks for no password, so it listens on a Unix socket in a folder that only we can enter.
 * That folder is a temporary one because a socket's path may have only about 100 bytes.
 */
export async function planPglite(data: string): Promise<{ command: Command; url: string }> {
  const library = createRequire(import.meta.url).resolve('@electric-sql/pglite-socket');
  const sockets = await mkdtemp(join(tmpdir(), 'handover-'));
  return {
    command: {
      program: process.execPath,
      args: [
        join(dirname(library), 'scripts', 'server.js'),
        `--db=${data}`,
        `--path=${join(sockets, '.s.PGSQL.5432')}`,
        '--max-connections=200',
      ],
      env: { TZ: 'UTC' },
    },
    url: `postgresql://postgres@${encodeURIComponent(sockets)}:5432/postgres`,
  };
}

export async function removePgliteSocket(url: string): Promise<void> {
  await rm(decodeURIComponent(new URL(url).hostname), { recursive: true, force: true });
}
