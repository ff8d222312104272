import { type Page, WeComError } from './api.js';
import { INVALID_CURSOR } from './errcodes.js';

/** Reads from `cursor` on. If WeCom has forgotten a cursor, reads once more from the start. */
export async function restartingOnce<Result>(
  read: (cursor?: string) => Promise<Result>,
  cursor?: string,
): Promise<Result> {
  try {
    return await read(cursor);
  } catch (error) {
    if (error instanceof WeComError && error.errcode === INVALID_CURSOR) return read();
    throw error;
  }
}

/** Every page of a list, or an error: never a part of it. */
export function readPages<P extends Pick<Page<unknown>, 'nextCursor'>>(
  endpoint: string,
  readPage: (cursor?: string) => Promise<P>,
): Promise<P[]> {
  return restartingOnce(async () => {
    const pages: P[] = [];
    const seen = new Set<string>();
    let cursor: string | undefined;
    for (;;) {
      const page = await readPage(cursor);
      pages.push(page);
      if (page.nextCursor === null) return pages;
      cursor = page.nextCursor;
      if (seen.has(cursor)) throw new WeComError(endpoint, 'retry', null, 'its pages go round in a circle');
      seen.add(cursor);
    }
  });
}
