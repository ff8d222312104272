import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Connection } from '@temporalio/client';
import { NativeConnection } from '@temporalio/worker';
import { ConfigError, readConfig, readStorageConfig } from '../../src/runtime/config.js';
import { temporaryFolder, testTemporal } from '../support/servers.js';

const AES_KEY = 'k'.repeat(43);
const REQUIRED = {
  WECOM_CORP_ID: 'ww01',
  WECOM_AGENT_ID: '1000002',
  WECOM_SECRET: 'top-secret',
  WECOM_APP_TOKEN: 'token1',
  WECOM_APP_AES_KEY: AES_KEY,
};
const PEM = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----';
const SERVER = { TEMPORAL_ADDRESS: 'temporal.example.com:7233' };

function refusal(env): ConfigError {
  try {
    readConfig(env);
  } catch (error) {
    assert.ok(error instanceof ConfigError, error);
    return error;
  }
  assert.fail('The settings were accepted');
}
const blamed = (env) => refusal({ ...REQUIRED, ...env }).problems.map(({ variable }) => variable);

describe('configuration', () => {
  it('has defaults for all but the WeCom app, and takes empty for unset', () => {
    const empty = { PORT: '', DATABASE_URL: ' ', TEMPORAL_ADDRESS: '', WECOM_CONTACTS_TOKEN: '' };
    assert.deepEqual(JSON.parse(JSON.stringify(readConfig({ ...REQUIRED, ...empty }))), {
      dataDir: resolve('.handover'),
      temporal: { namespace: 'default', taskQueue: 'handover' },
      host: '127.0.0.1',
      port: 3000,
      logLevel: 'info',
      wecom: {
        corpId: 'ww01',
        agentId: 1000002,
        secret: 'top-secret',
        apiUrl: 'https://qyapi.weixin.qq.com',
        timeoutMs: 10_000,
        throttledForMs: 60_000,
      },
      callbacks: { app: { token: 'token1', aesKey: AES_KEY } },
    });
  });

  it('reads what is given', () => {
    const config = readConfig({
      ...REQUIRED,
      WECOM_API_URL: 'http://127.0.0.1:9000/',
      WECOM_TIMEOUT: '1.5s',
      WECOM_CONTACTS_TOKEN: 'token2',
      WECOM_CONTACTS_AES_KEY: AES_KEY,
      HANDOVER_PUBLIC_URL: 'https://example.com/handover/',
      DATABASE_URL: 'postgresql://handover@/handover?host=/run/postgresql',
      HOST: '::',
      PORT: '0',
    });
    assert.equal(config.wecom.apiUrl, 'http://127.0.0.1:9000');
    assert.equal(config.wecom.timeoutMs, 1500);
    assert.deepEqual(config.callbacks.contacts, { token: 'token2', aesKey: AES_KEY });
    assert.equal(config.publicUrl, 'https://example.com/handover');
    assert.equal(config.databaseUrl, 'postgresql://handover@/handover?host=/run/postgresql');
    assert.deepEqual([config.host, config.port], ['::', 0]);
  });

  it('names every missing variable at once, each with an example', () => {
    const { message } = refusal({});
    for (const name of Object.keys(REQUIRED)) {
      assert.match(message, new RegExp(`${name} is not set. Example: ${name}=\\S`));
    }
  });

  for (const [variable, value] of [
    ['WECOM_AGENT_ID', '1e3'],
    ['WECOM_SECRET', 'two words'],
    ['WECOM_API_URL', 'https://wecom.example.com/cgi-bin'],
    ['WECOM_API_URL', 'wecom.example.com'],
    ['WECOM_API_URL', 'https://user:hunter2@example.com'],
    ['WECOM_TIMEOUT', '25'],
    ['WECOM_TIMEOUT', '99m'],
    ['WECOM_APP_AES_KEY', 'k'.repeat(42)],
    ['DATABASE_URL', 'mysql://root:hunter2@localhost/db'],
    ['DATABASE_URL', 'postgres://root:hunter/2@localhost/db'],
    ['TEMPORAL_ADDRESS', 'http://localhost:7233'],
    ['TEMPORAL_ADDRESS', 'localhost:99999'],
    ['HOST', 'localhost:3000'],
    ['PORT', '65536'],
    ['LOG_LEVEL', 'loud'],
    ['HANDOVER_ADMIN_KEY', 'hunter2'],
  ]) {
    it(`refuses ${variable}=${value} without repeating it`, () => {
      assert.deepEqual(blamed({ [variable]: value }), [variable]);
      assert.ok(!refusal({ ...REQUIRED, [variable]: value }).message.includes(value));
    });
  }

  it('asks for the other half of a pair', () => {
    assert.deepEqual(blamed({ WECOM_CONTACTS_TOKEN: 'token2' }), ['WECOM_CONTACTS_AES_KEY']);
    assert.deepEqual(blamed({ ...SERVER, TEMPORAL_TLS_CLIENT_CERT_DATA: PEM }), [
      'TEMPORAL_TLS_CLIENT_KEY_PATH',
    ]);
  });

  it('does not fall back on the embedded Temporal when another was meant', () => {
    assert.deepEqual(blamed({ TEMPORAL_API_KEY: 'key' }), ['TEMPORAL_ADDRESS']);
    assert.deepEqual(blamed({ TEMPORAL_NAMESPACE: 'sales' }), ['TEMPORAL_ADDRESS']);
    assert.equal(readStorageConfig({ TEMPORAL_NAMESPACE: 'default' }).temporal.connection, undefined);
  });

  it('turns TLS on for an API key, unless told not to', () => {
    const tls = (env) => readStorageConfig({ ...SERVER, ...env }).temporal.connection.tls;
    assert.equal(tls({}), false);
    assert.equal(tls({ TEMPORAL_TLS: 'true' }), true);
    assert.equal(tls({ TEMPORAL_API_KEY: 'key' }), true);
    assert.equal(tls({ TEMPORAL_API_KEY: 'key', TEMPORAL_TLS: 'false' }), false);
  });

  it('reads a client certificate from a file or from the variable, but not both', async () => {
    const path = join(await temporaryFolder(), 'client.pem');
    const env = { ...SERVER, TEMPORAL_TLS_CLIENT_CERT_PATH: path, TEMPORAL_TLS_CLIENT_KEY_DATA: PEM };
    assert.deepEqual(blamed(env), ['TEMPORAL_TLS_CLIENT_CERT_PATH']);
    await writeFile(path, `${PEM}\n`);
    assert.deepEqual(readStorageConfig(env).temporal.connection.tls.clientCertPair, {
      crt: Buffer.from(`${PEM}\n`),
      key: Buffer.from(PEM),
    });
    assert.deepEqual(blamed({ ...env, TEMPORAL_TLS_CLIENT_CERT_DATA: PEM }), [
      'TEMPORAL_TLS_CLIENT_CERT_DATA',
    ]);
  });

  it('gives options with which a client and a worker both connect', async () => {
    const { connection: options } = readStorageConfig({
      TEMPORAL_ADDRESS: (await testTemporal()).address,
    }).temporal;
    for (const connection of [await Connection.connect(options), await NativeConnection.connect(options)]) {
      const { namespaceInfo } = await connection.workflowService.describeNamespace({ namespace: 'default' });
      assert.equal(namespaceInfo.name, 'default');
      await connection.close();
    }
  });
});
