import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { readConfig, SETTINGS } from '../../src/runtime/config.js';
import { environmentFor } from '../../src/simulator/credentials.js';

const repositoryFile = (path: string) => readFile(new URL(`../../${path}`, import.meta.url), 'utf8');
const SIMULATED = environmentFor('http://simulator:4000');

describe('the settings of an installation', () => {
  it('are all in the manual', async () => {
    const manual = await repositoryFile('docs/install.md');
    assert.deepEqual(
      Object.keys(SETTINGS).filter((name) => !manual.includes(`\`${name}\``)),
      [],
    );
  });

  it("are the simulator's in a rehearsal, whatever .env says of WeCom", async () => {
    const read = async (path: string) => parseEnv(await repositoryFile(path));
    const real = Object.keys(await read('.env.example')).filter((name) => name.startsWith('WECOM_'));
    const rehearsal = await read('deploy/simulator.env');
    for (const name of [...real, ...Object.keys(SIMULATED)])
      assert.equal(rehearsal[name], SIMULATED[name] ?? null);
  });

  it('trust proxies by number or address, and never everyone', () => {
    const read = (text: string) =>
      readConfig({ ...SIMULATED, HANDOVER_TRUSTED_PROXIES: text }).trustedProxies;
    assert.equal(read('2'), 2);
    assert.deepEqual(read('loopback, 10.0.0.0/8,::1'), ['loopback', '10.0.0.0/8', '::1']);
    for (const text of ['true', '0', '0.0.0.0/0', 'proxy.example.com', '10.0.0.1,']) {
      assert.throws(() => read(text), /HANDOVER_TRUSTED_PROXIES must be/);
    }
  });
});
