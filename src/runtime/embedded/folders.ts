import { mkdir } from 'node:fs/promises';
import lockfile from 'proper-lockfile';

/** Long enough for the holder to download a server on a slow line. */
const WAIT = { retries: 18_000, factor: 1, minTimeout: 100 };

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** Runs `body` while no other process does for `path`. A killed holder's lock lapses after ten seconds. */
export async function exclusively<Result>(path: string, body: () => Promise<Result>): Promise<Result> {
  const release = await lockfile.lock(path, { realpath: false, retries: WAIT });
  try {
    return await body();
  } finally {
    await release();
  }
}
