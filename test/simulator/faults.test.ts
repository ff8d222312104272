import assert from 'node:assert/strict';
import { MINUTE, itemCodes, useSimulator } from './harness.js';

const endpoint = 'externalcontact/transfer_customer';

describe('simulator: faults and hooks', () => {
  const start = useSimulator();

  for (const [fault, taken] of [
    [{ kind: 'loseReply' }, 1],
    [{ kind: 'loseReply', applied: false }, 0],
    [{ kind: 'halfBody' }, 1],
    [{ kind: 'html' }, 0],
  ] as const) {
    it(`spoils one reply under ${JSON.stringify(fault)}`, async () => {
      const { sim, onJob } = await start();
      const ids = sim.addCustomers('Ann', 1);
      sim.addFault({ endpoint, ...fault });
      await assert.rejects(onJob.send('Ann', 'Bob', ids));
      assert.deepEqual([sim.transfers().length, sim.calls(endpoint)[0].errcode], [taken, taken ? 0 : null]);
      assert.deepEqual(itemCodes(await onJob.send('Ann', 'Bob', ids)), [taken ? 40129 : 0]);
    });
  }

  it('acts and then stalls until the caller gives up', async () => {
    const { sim, onJob } = await start();
    const caller = new AbortController();
    sim.addFault({ endpoint, kind: 'stall', applied: true });
    sim.after(endpoint, () => onJob.results('Ann', 'Bob').then(() => caller.abort()));
    await assert.rejects(
      onJob.send('Ann', 'Bob', sim.addCustomers('Ann', 1), {}, { signal: caller.signal }),
      { name: 'AbortError' },
    );
    assert.equal(sim.transfers().length, 1);
  });

  it('forces an errcode on the call or on the items named', async () => {
    const { sim, onJob } = await start();
    const ids = sim.addCustomers('Ann', 3);
    sim.addFault({ kind: 'itemErrcode', errcode: 40201, items: [ids[2]] });
    sim.addFault({ kind: 'errcode', errcode: -1, applied: true });
    assert.equal((await onJob.send('Ann', 'Bob', [ids[0]])).errcode, -1);
    assert.deepEqual(itemCodes(await onJob.send('Ann', 'Bob', ids)), [40129, 0, 40201]);
  });

  it('keeps a fault in the set-up until it is cleared', async () => {
    const { sim, get } = await start();
    const code = async () => (await get('user/get', { userid: 'Ann' })).errcode;
    const untrusted = sim.addFault({ kind: 'untrustedIp' });
    sim.addFault({ kind: 'badSecret' });
    assert.deepEqual([await code(), await code()], [60020, 60020]);
    sim.clearFaults(untrusted);
    assert.equal(await code(), 40001);
    sim.clearFaults();
    assert.equal(await code(), 0);
  });

  it('strikes the same calls for the same seed', async () => {
    const run = async () => {
      const { sim, get } = await start({ seed: 3 });
      sim.addFault({ kind: 'throttle', rate: 0.5 });
      for (let call = 0; call < 12; call++) await get('user/get', { userid: 'Ann' });
      return sim.calls('user/get').map((call) => call.errcode);
    };
    const codes = await run();
    assert.deepEqual(new Set(codes), new Set([0, 45009]));
    assert.deepEqual(await run(), codes);
  });

  it('throttles each endpoint by the minute', async () => {
    const { get, clock } = await start({ callsPerMinute: 1 });
    const code = async () => (await get('user/get', { userid: 'Ann' })).errcode;
    assert.deepEqual(
      [await code(), await code(), (await get('department/simplelist')).errcode],
      [0, 45009, 0],
    );
    clock.advance(MINUTE);
    assert.equal(await code(), 0);
  });

  it('runs hooks on either side of the effect, and reports one that throws on closing', async () => {
    const { sim, onJob } = await start();
    const seen = [];
    sim.before(endpoint, (call) => seen.push([call.errcode, sim.transfers().length]));
    sim.after(endpoint, (call) => seen.push([call.errcode, sim.transfers().length]));
    sim.after('*', () => assert.fail('from a hook'));
    await onJob.send('Ann', 'Bob', sim.addCustomers('Ann', 1));
    assert.deepEqual(seen, [
      [null, 0],
      [0, 1],
    ]);
    await assert.rejects(sim.close(), /from a hook/);
  });
});
