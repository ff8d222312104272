// A program: serves the PGlite folder of its first argument on the Unix socket of its second.
//
// PGlite has one session. The makers' pglite-socket lets connections alternate between a statement's Parse,
// Bind and Execute, so that one gets another's rows. Here a connection keeps the session until it is idle.
import { createServer, type Socket } from 'node:net';
import { PGlite } from '@electric-sql/pglite';
import pLimit from 'p-limit';
import { z } from 'zod';

const QUERY = 'Q'.charCodeAt(0);
const SYNC = 'S'.charCodeAt(0);
const TERMINATE = 'X'.charCodeAt(0);
/** The start-up message has no type, so it begins with the top byte of its length. */
const STARTUP = 0;
const SYNC_MESSAGE = Uint8Array.of(SYNC, 0, 0, 0, 4);

const [folder, path] = z.tuple([z.string(), z.string()]).parse(process.argv.slice(2));
const db = await PGlite.create(folder);
const inTurn = pLimit(1);

/** The whole messages that a client sends, until it leaves. */
async function* messagesOf(socket: Socket): AsyncGenerator<Buffer, undefined> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= SYNC_MESSAGE.length) {
      if (unread[0] === TERMINATE) return;
      const length = unread[0] === STARTUP ? unread.readUInt32BE(0) : 1 + unread.readUInt32BE(1);
      if (unread.length < length) break;
      yield unread.subarray(0, length);
      unread = unread.subarray(length);
    }
  }
}

const endsRequest = ([type]: Buffer) => type === QUERY || type === SYNC || type === STARTUP;

async function serve(socket: Socket): Promise<void> {
  const messages = messagesOf(socket);
  const next = () =>
    messages.next().then(
      ({ value }) => value,
      () => undefined,
    );

  async function takeTurn(first: Buffer): Promise<void> {
    for (let message: Buffer | undefined = first; message; message = await next()) {
      await db.execProtocolRawStream(message, { onRawData: (data) => socket.write(Buffer.from(data)) });
      if (endsRequest(message) && !db.isInTransaction()) return;
    }
    // The client left in the middle.
    await db.execProtocolRaw(SYNC_MESSAGE);
    await db.exec('rollback');
  }

  for (let message = await next(); message; message = await next()) await inTurn(takeTurn, message);
}

const server = createServer((socket) => {
  socket.on('error', () => socket.destroy());
  void serve(socket);
}).listen(path);

process.once('SIGINT', () => {
  server.close();
  void db.close().then(() => process.exit());
});
