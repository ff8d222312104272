import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cp, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { startPostgres } from '../../src/runtime/embedded/postgres.js';
import { identify, isRunning } from '../../src/runtime/embedded/processes.js';
import { startTemporal } from '../../src/runtime/embedded/temporal.js';
import { stoppedAtEnd, temporaryFolder, testEngine, testTemporal } from '../support/servers.js';
import { until } from '../support/until.js';

async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

async function withClient(address: string, body: (client: Client) => Promise<any>) {
  const connection = await Connection.connect({ address });
  return body(new Client({ connection })).finally(() => connection.close());
}

describe('embedded servers', () => {
  // Made with mode 0700, like root's home.
  let dataDir: string;
  beforeEach(async () => (dataDir = await temporaryFolder()));

  const postgres = (options = {}) => stoppedAtEnd(startPostgres({ dataDir, durable: false, ...options }));
  const temporal = () => stoppedAtEnd(startTemporal({ dataDir, uiPort: 0 }));
  const registryPath = (server: string) => join(dataDir, server, 'server.json');
  const registry = async (server: string) => JSON.parse(await readFile(registryPath(server), 'utf8'));
  const serverProcesses = async () => [
    (await registry('postgres')).server,
    (await registry('temporal')).server,
  ];
  const running = (processes) => Promise.all(processes.map(isRunning));

  async function anotherProcess() {
    const script = new URL('serverUser.ts', import.meta.url);
    const child = fork(script, [dataDir], { execArgv: ['--import', 'tsx'], detached: true });
    const exited = once(child, 'exit');
    const failed = exited.then(() => assert.fail('It ended before its servers ran'));
    const [addresses] = await Promise.race([once(child, 'message'), failed]);
    /** Signals its whole process group, as a terminal does. */
    async function signal(name: string) {
      process.kill(-child.pid, name);
      return (await exited)[0];
    }
    return { ...addresses, signal };
  }

  it('outlast Ctrl-C until their user has drained, and then leave no process', async () => {
    const user = await anotherProcess();
    const servers = await serverProcesses();
    assert.equal(await user.signal('SIGINT'), 0);
    assert.deepEqual(await running(servers), [false, false]);
    const again = await postgres();
    assert.deepEqual(await query(again.url, 'select * from drained'), []);
    await again.stop();
  });

  it('are shared with a second process, and adopted after kill -9', async () => {
    const first = await anotherProcess();
    const servers = await serverProcesses();
    for (const lastUser of [false, true]) {
      if (lastUser) await first.signal('SIGKILL');
      const [database, workflows] = await Promise.all([postgres(), temporal()]);
      assert.deepEqual([database.url, workflows.address], [first.url, first.address]);
      await Promise.all([database.stop(), workflows.stop()]);
      assert.deepEqual(await running(servers), [!lastUser, !lastUser]);
    }
  });

  it('keep their data when they are killed too', async () => {
    const first = await anotherProcess();
    await query(first.url, 'create table kept as select 7 as value');
    await query(first.url, 'checkpoint');
    const start = { workflowId: 'kept', taskQueue: 'nobody' };
    await withClient(first.address, (client) => client.workflow.start('waiting', start));
    const servers = await serverProcesses();
    await first.signal('SIGKILL');
    for (const { pid } of servers) process.kill(-pid, 'SIGKILL');
    await until('the servers are dead', async () => !(await running(servers)).includes(true));

    const [database, workflows] = await Promise.all([postgres(), temporal()]);
    assert.deepEqual(await query(database.url, 'select value from kept'), [{ value: 7 }]);
    const kept = await withClient(workflows.address, (client) =>
      client.workflow.getHandle('kept').describe(),
    );
    assert.equal(kept.status.name, 'RUNNING');
    await Promise.all([database.stop(), workflows.stop()]);
  });

  it('start once for two who come together, and run until both have left', async () => {
    const [one, other] = await Promise.all([postgres(), postgres()]);
    assert.equal(one.url, other.url);
    await one.stop();
    assert.deepEqual(await query(other.url, 'select 1 as up'), [{ up: 1 }]);
    await other.stop();
    await assert.rejects(query(other.url, 'select 1'), /ECONNREFUSED|ENOENT/);
  });

  it("do not take a stranger with the server's old pid for the server", async () => {
    await (await postgres()).stop();
    const stranger = { ...(await identify(process.pid)), started: 'before the reboot' };
    await writeFile(
      registryPath('postgres'),
      JSON.stringify({ ...(await registry('postgres')), server: stranger }),
    );
    const again = await postgres();
    assert.notEqual((await registry('postgres')).server.pid, process.pid);
    await again.stop();
  });

  it('are not joined from a copy of their folder', async () => {
    const original = await postgres();
    const copy = await temporaryFolder();
    await cp(registryPath('postgres'), join(copy, 'postgres', 'server.json'));
    const other = await postgres({ dataDir: copy });
    assert.notEqual(other.url, original.url);
    await Promise.all([original.stop(), other.stop()]);
  });

  it('Temporal serves its Web UI, and keeps histories for 30 days', async () => {
    const { address, uiUrl } = await testTemporal();
    assert.match(await (await fetch(uiUrl)).text(), /<html/);
    const { config } = await withClient(address, (client) =>
      client.workflowService.describeNamespace({ namespace: 'default' }),
    );
    assert.equal(Number(config.workflowExecutionRetentionTtl.seconds), 30 * 86_400);
  });

  describe('PostgreSQL', () => {
    before(async function () {
      if ((await testEngine()) === 'pglite') this.skip();
    });

    it('listens on loopback alone, and wants the password', async () => {
      const { url, stop } = await postgres();
      const [listening] = await query(
        url,
        `select current_setting('listen_addresses') as tcp, current_setting('unix_socket_directories') as unix`,
      );
      assert.deepEqual(listening, { tcp: '127.0.0.1', unix: '' });
      const wrong = Object.assign(new URL(url), { password: 'wrong' }).href;
      await assert.rejects(query(wrong, 'select 1'), /password authentication failed/);
      assert.equal((await stat(join(dataDir, 'postgres'))).mode & 0o077, 0);
      await stop();
    });

    it('names the version that its data needs, rather than start empty', async () => {
      await (await postgres()).stop();
      await writeFile(join(dataDir, 'postgres', 'cluster', 'data', 'PG_VERSION'), '7\n');
      const { PATH } = process.env;
      process.env.PATH = dataDir;
      await assert.rejects(
        postgres().finally(() => (process.env.PATH = PATH)),
        /made by PostgreSQL 7, which is not installed/,
      );
    });
  });
});
