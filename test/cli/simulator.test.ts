import assert from 'node:assert/strict';
import { until } from '../support/until.js';
import { bystander, handover } from './command.js';

describe('handover simulator', () => {
  it('serves a company of the size asked for, calls back, and completes takeovers', async () => {
    const receiver = await bystander();
    const options = `--port 0 --members 5 --customers 40 --takeover-delay 0s --callback-base ${receiver.url}`;
    const simulator = handover(['simulator', ...options.split(' ')]);
    const [, url] = await simulator.prints(/^WECOM_API_URL=(\S+)\n/m);
    async function act(name: string, ...args: unknown[]): Promise<any> {
      const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
      return (await fetch(`${url}/simulator/${name}`, { ...request, body: JSON.stringify(args) })).json();
    }
    const [members, relations] = [await act('members'), await act('allRelations')];
    assert.deepEqual([members.length, relations.length], [5, 40]);

    const [{ customer, userid: from }] = relations;
    await act('consoleTransfer', { customer, from, to: members[1].userid, pending: true });
    await until('the takeover is announced', () =>
      receiver.requests.some((path) => path.startsWith('/callbacks/app')),
    );
    assert.equal((await simulator.stop()).status, 0);
  });

  it('names a malformed option', async () => {
    const { status, output } = await handover(['simulator', '--members', '2', '--takeover-delay', 'soon'])
      .ended;
    assert.equal(status, 1);
    assert.match(output, /^--members must be a whole number from 3.*\n--takeover-delay must be a duration/);
  });
});
