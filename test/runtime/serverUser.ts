// A process that uses the embedded servers of a data folder, and on SIGINT drains before it stops them.
import pg from 'pg';
import { startPostgres } from '../../src/runtime/embedded/postgres.js';
import { startTemporal } from '../../src/runtime/embedded/temporal.js';

const options = { dataDir: process.argv[2], durable: false, uiPort: 0 };
const [postgres, temporal] = await Promise.all([startPostgres(options), startTemporal(options)]);
const client = new pg.Client(postgres.url);
await client.connect();

process.once('SIGINT', async () => {
  await client.query('create table drained ()');
  await client.end();
  await Promise.all([postgres.stop(), temporal.stop()]);
  process.disconnect();
});
process.send({ url: postgres.url, address: temporal.address });
