import assert from 'node:assert/strict';
import { useSimulator } from './harness.js';

describe('simulator: callbacks', () => {
  const start = useSimulator();
  const sendNumbered = (sim, count) => {
    for (let number = 0; number < count; number++) sim.sendEvent('app', { Event: 'test', Number: number });
    return sim.callbacksIdle();
  };

  it('seals each event for its own configuration, and sends none for a silent act', async () => {
    const { sim, listen } = await start({ callbacks: { concurrency: 1 } });
    const { events } = await listen();
    sim.resign('Bob', { silent: true });
    const { customer, welcomeCode } = sim.customerAdds('Ann', { state: 'a]]><b>' });
    sim.resign('Ann');
    await sim.callbacksIdle();
    assert.deepEqual(
      events.map((event) => [event.target, event.ChangeType ?? event.Event]),
      [
        ['app', 'add_external_contact'],
        ['contacts', 'delete_user'],
        ['app', 'unsubscribe'],
      ],
    );
    assert.deepEqual(
      [events[0].ExternalUserID, events[0].State, events[0].WelcomeCode],
      [customer, 'a]]><b>', welcomeCode],
    );
  });

  it('reports a takeover, with no add event on the way back', async () => {
    const { sim, listen, onJob } = await start({ callbacks: { concurrency: 1 } });
    const { events } = await listen();
    const ids = sim.addCustomers('Ann', 1);
    for (const [from, to] of [
      ['Ann', 'Bob'],
      ['Bob', 'Ann'],
    ]) {
      await onJob.send(from, to, ids);
      sim.completeTakeovers();
    }
    await sim.callbacksIdle();
    assert.deepEqual(
      events.map((event) => [event.ChangeType, event.UserID, event.Source]),
      [
        ['add_external_contact', 'Bob', undefined],
        ['del_external_contact', 'Ann', 'DELETE_BY_TRANSFER'],
        ['del_external_contact', 'Bob', 'DELETE_BY_TRANSFER'],
      ],
    );
  });

  it('retries three times, encrypting anew, and records what was acknowledged', async () => {
    const { sim, listen } = await start({ callbacks: { retryDelayMs: 0 } });
    const { events } = await listen((nth) => (nth === 6 ? 200 : 500));
    await sendNumbered(sim, 1);
    await sendNumbered(sim, 1);
    assert.deepEqual(
      sim
        .callbacks()
        .slice(-2)
        .map(({ state, tries }) => [state, tries]),
      [
        ['failed', 4],
        ['acknowledged', 2],
      ],
    );
    assert.equal(new Set(events.map((event) => event.ciphertext)).size, 6);
  });

  it('gives up on a receiver that never answers', async () => {
    const { sim, listen } = await start({ callbacks: { retryDelayMs: 0, timeoutMs: 20 } });
    await listen(() => new Promise(() => undefined));
    await sendNumbered(sim, 1);
    const { state, tries } = sim.callbacks().at(-1);
    assert.deepEqual([state, tries], ['failed', 4]);
  });

  it('holds, and releases in reverse', async () => {
    const { sim, listen } = await start({ callbacks: { concurrency: 1 } });
    const { events } = await listen();
    sim.holdCallbacks();
    await sendNumbered(sim, 3);
    assert.equal(events.length, 0);
    sim.releaseCallbacks({ reverse: true });
    await sim.callbacksIdle();
    assert.deepEqual(
      events.map((event) => event.Number),
      ['2', '1', '0'],
    );
  });

  it('drops, repeats and reorders by seed, over a few kept connections', async () => {
    const run = async () => {
      const callbacks = { concurrency: 4, dropRate: 0.3, repeatRate: 0.3, reorderRate: 0.3 };
      const { sim, listen } = await start({ seed: 5, callbacks });
      const { events, sockets } = await listen();
      await sendNumbered(sim, 60);
      assert.ok(sockets.size <= 4, `${sockets.size} connections`);
      return events.map((event) => Number(event.Number));
    };
    const [first, second] = [await run(), await run()];
    const sorted = (numbers) => numbers.toSorted((one, other) => one - other);
    assert.deepEqual(sorted(first), sorted(second));
    assert.notDeepEqual(first, sorted(first));
    assert.ok(new Set(first).size < Math.min(60, first.length));
  });
});
