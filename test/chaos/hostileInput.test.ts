import assert from 'node:assert/strict';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { MAX_FILE_BYTES } from '../../src/files/table.js';
import { writeTable } from '../../src/files/writeTable.js';
import { environmentFor } from '../../src/simulator/credentials.js';
import { seal } from '../../src/simulator/envelope.js';
import { handover, unusedPort } from '../cli/command.js';
import { ADMIN_KEY } from '../support/apiClient.js';
import { createTestDatabase } from '../support/servers.js';

const HEAP_MB = 256;

const LAUGHS = `<!DOCTYPE x [<!ENTITY e0 "ha">${Array.from(
  { length: 12 },
  (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`,
).join('')}]>`;

const nested = (open: string, close: string, depth: number) => open.repeat(depth) + close.repeat(depth);

async function workbookWith(change: (sheet: string) => string): Promise<Buffer> {
  const parts = unzipSync(await writeTable('xlsx', ['userid'], [['nobody']]));
  const name = 'xl/worksheets/sheet1.xml';
  return Buffer.from(zipSync({ ...parts, [name]: strToU8(change(strFromU8(parts[name]))) }, { level: 1 }));
}
const withRows = (rows: string) =>
  workbookWith((sheet) => sheet.replace('</sheetData>', `${rows}</sheetData>`));

describe(`the built API, with a heap of ${HEAP_MB} MB, refuses`, () => {
  let url: string;
  let stop: () => Promise<void>;

  before(async () => {
    const [database, port, nowhere] = await Promise.all([createTestDatabase(), unusedPort(), unusedPort()]);
    const api = handover(['serve', '--role', 'api'], {
      ...environmentFor(`http://127.0.0.1:${nowhere}`),
      ...{ DATABASE_URL: database.url, TEMPORAL_ADDRESS: `127.0.0.1:${nowhere}`, PORT: port },
      ...{ HANDOVER_ADMIN_KEY: ADMIN_KEY, NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` },
    });
    stop = () => api.stop('SIGKILL').then(database.drop);
    await api.prints(/Handover is running/);
    url = `http://127.0.0.1:${port}`;
  });
  after(() => stop());

  async function refuses(method: string, path: string, body: string | Buffer, cause: RegExp) {
    // Making the next input can take longer than an idle connection is kept.
    const headers = {
      authorization: `Bearer ${ADMIN_KEY}`,
      'content-type': 'application/json',
      connection: 'close',
    };
    const reply = await fetch(url + path, { method, headers, body });
    assert.match(((await reply.json()) as any).code, cause);
    assert.ok(reply.status >= 400 && reply.status < 500);
    assert.equal((await fetch(`${url}/healthz`, { headers })).status, 200);
  }

  it('a policy that is huge, deep or wide', async () => {
    const policy = (body: string, cause: RegExp) => refuses('PATCH', '/v1/policy', body, cause);
    await policy(`{"timeZone":"${'x'.repeat(20_000_000)}"}`, /too_large/);
    await policy(nested('[', ']', 1_000_000), /nested_too_deep/);
    await policy(`{"rules":[${'{},'.repeat(600_000)}{}]}`, /too_many_values/);
  });

  it('a well-signed callback that is huge, deep or full of entities', async () => {
    for (const xml of [`${LAUGHS}<xml>&e12;</xml>`, nested('<a>', '</a>', 4000), 'x'.repeat(5_000_000)]) {
      const { path, body } = seal('app', xml, Math.floor(Date.now() / 1000));
      await refuses('POST', path, body, /malformed|too_large/);
    }
  });

  const FILES: [string, () => string | Buffer | Promise<Buffer>, RegExp][] = [
    ['too many bytes', () => Buffer.alloc(MAX_FILE_BYTES + 1, 'a'), /too_large/],
    ['millions of rows', () => `userid\n${'a\n'.repeat(20_000_000)}`, /too_many_rows/],
    ['one endless line', () => `userid\n${','.repeat(40_000_000)}`, /unreadable/],
    ['millions of cells', () => `userid\n${`${','.repeat(199_000)}a\n`.repeat(240)}`, /unreadable/],
    [
      'entities',
      () => workbookWith((sheet) => sheet.replace('<worksheet', `${LAUGHS}<worksheet a="&e12;"`)),
      /unreadable/,
    ],
    ['deep nesting', () => withRows(nested('<row>', '</row>', 100_000)), /unreadable/],
    ['a sheet that unpacks to far more', () => withRows(' '.repeat(20_000_000)), /too_large/],
  ];
  for (const [what, file, cause] of FILES) {
    it(`a file with ${what}`, async () => refuses('POST', '/v1/imports/members', await file(), cause));
  }
});
