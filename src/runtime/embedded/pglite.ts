import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from './sharedServer.js';

/**
 * PGlite's server asks for no password, so it listens on a Unix socket in a folder that only we can enter.
 * That folder is a temporary one because a socket's path may have only about 100 bytes.
 */
export async function planPglite(data: string): Promise<{ command: Command; url: string }> {
  const extension = extname(import.meta.url);
  const script = fileURLToPath(new URL(`pgliteServer${extension}`, import.meta.url));
  // Only tests run from source.
  const loader = extension === '.ts' ? ['--import', createRequire(script).resolve('tsx')] : [];
  const sockets = await mkdtemp(join(tmpdir(), 'handover-'));
  return {
    command: {
      program: process.execPath,
      args: [...loader, script, data, join(sockets, '.s.PGSQL.5432')],
      env: { TZ: 'UTC' },
    },
    url: `postgresql://postgres@${encodeURIComponent(sockets)}:5432/postgres`,
  };
}

export async function removePgliteSocket(url: string): Promise<void> {
  await rm(decodeURIComponent(new URL(url).hostname), { recursive: true, force: true });
}
