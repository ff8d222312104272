import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import which from 'which';
import { startApi } from './fixture.js';

describe('docs/api.md', () => {
  it('has curl examples that work', async function () {
    if (!(await which('curl', { nothrow: true }))) this.skip();
    const manual = await readFile(new URL('../../docs/api.md', import.meta.url), 'utf8');
    const examples = manual.replaceAll('\\\n', '').match(/^curl .*/gm);
    assert.ok(examples.length > 10);
    const api = await startApi();
    const env = { PATH: process.env.PATH, HANDOVER: api.url, KEY: 'admin' };
    try {
      for (const example of examples) {
        assert.notEqual((await promisify(execFile)('sh', ['-c', example], { env })).stdout, '', example);
      }
    } finally {
      await api.stop();
    }
  });
});
