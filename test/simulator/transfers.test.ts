import assert from 'node:assert/strict';
import { DAY, MINUTE, itemCodes, statuses, useSimulator } from './harness.js';

describe('simulator: customer transfers', () => {
  const start = useSimulator();

  it('moves one relation when the delay has passed, and not before', async () => {
    const { sim, onJob, clock, get } = await start({ takeoverDelayMs: MINUTE });
    const [id] = sim.addCustomers('Ann', 1, { tags: ['VIP'] });
    sim.shareCustomer(id, 'Cai');
    assert.deepEqual(itemCodes(await onJob.send('ann', 'BOB', [id, 'wmNobody'])), [0, 40096]);
    const due = (clock.now().getTime() + MINUTE) / 1000;
    assert.deepEqual((await onJob.results('Ann', 'Bob')).customer, [
      { external_userid: id, status: 2, takeover_time: due },
    ]);
    assert.deepEqual(sim.followersOf(id), ['Ann', 'Cai']);
    clock.advance(MINUTE);
    assert.deepEqual(statuses(await onJob.results('Ann', 'Bob')), [1]);
    assert.deepEqual(sim.followersOf(id), ['Cai', 'Bob']);
    const [, inherited] = (await get('externalcontact/get', { external_userid: id })).follow_user;
    assert.deepEqual([inherited.add_way, inherited.tags], [202, []]);
    assert.deepEqual(sim.calls('externalcontact/transfer_customer')[0].itemErrcodes, { wmNobody: 40096 });
  });

  it('refuses a bad call whole', async () => {
    const { sim, onJob, resigned } = await start();
    const ids = sim.addCustomers('Ann', 101);
    const one = ids.slice(0, 1);
    sim.setVerified('Cai', false);
    const replies = await Promise.all([
      onJob.send('Ann', 'Bob', ids),
      onJob.send('Ann', 'Bob', one, { transfer_success_msg: '字'.repeat(201) }),
      onJob.send('Ann', 'ann', one),
      onJob.send('Ann', 'Nobody', one),
      onJob.send('Ann', 'Cai', one),
      resigned.send('Ann', 'Bob', one),
    ]);
    assert.deepEqual(
      replies.map((reply) => reply.errcode),
      [40058, 40058, 40130, 60111, 40098, 40097],
    );
    sim.configure({ unknowns: { receiverErrorsPerItem: true } });
    assert.deepEqual(itemCodes(await onJob.send('Ann', 'Cai', one)), [40098]);
    assert.deepEqual(sim.transfers(), []);
  });

  it('answers 40129 while pending, and records only a second receiver as a conflict', async () => {
    const { sim, onJob } = await start();
    const ids = sim.addCustomers('Ann', 1);
    await onJob.send('Ann', 'Bob', ids);
    assert.deepEqual(itemCodes(await onJob.send('Ann', 'bob', ids)), [40129]);
    assert.deepEqual(sim.conflicts(), []);
    sim.addFault({ kind: 'throttle' });
    await onJob.send('Ann', 'Cai', ids);
    assert.deepEqual(
      sim.conflicts().map((each) => [each.customer, each.pendingReceiver, each.receiver]),
      [[ids[0], 'Bob', 'Cai']],
    );
  });

  it('allows two on-job transfers in 90 days, counting those of the console', async () => {
    const { sim, onJob, advance } = await start();
    const [customer] = sim.addCustomers('Ann', 1);
    sim.consoleTransfer({ customer, from: 'Ann', to: 'Bob' });
    await onJob.send('Bob', 'Cai', [customer]);
    sim.completeTakeovers();
    await advance(89 * DAY);
    assert.deepEqual(itemCodes(await onJob.send('Cai', 'Ann', [customer])), [40128]);
    await advance(DAY);
    assert.deepEqual(itemCodes(await onJob.send('Cai', 'Ann', [customer])), [0]);
  });

  it('shows a full receiver as status 4 later or 40099 at once', async () => {
    const { sim, onJob } = await start();
    const ids = sim.addCustomers('Ann', 2);
    sim.setCeiling('Bob', 1);
    await onJob.send('Ann', 'Bob', ids);
    sim.completeTakeovers();
    assert.deepEqual(statuses(await onJob.results('Ann', 'Bob')), [1, 4]);
    assert.deepEqual(itemCodes(await onJob.send('Ann', 'Bob', ids)), [84061, 40099]);
  });

  it('keeps, reorders, replaces or expires old result rows as told', async () => {
    const { sim, onJob, clock } = await start();
    const [id] = sim.addCustomers('Ann', 1);
    sim.refuse(id);
    await onJob.send('Ann', 'Bob', [id]);
    sim.completeTakeovers();
    await onJob.send('Ann', 'Bob', [id]);
    clock.advance(2 * MINUTE);
    const under = async (unknowns) => {
      sim.configure({ unknowns });
      return statuses(await onJob.results('Ann', 'Bob'));
    };
    assert.deepEqual(await under({}), [3, 2]);
    assert.deepEqual(await under({ newestResultsFirst: true }), [2, 3]);
    assert.deepEqual(await under({ keepsOldResults: false }), [2]);
    assert.deepEqual(await under({ keepsOldResults: true, resultsExpire: true }), [2]);
  });

  it('lists a leaver after the lag, also once rehired, and takes a refusal back in', async () => {
    const { sim, resigned, contact, clock } = await start({ unassignedLagMs: MINUTE, resultLagMs: MINUTE });
    const ids = sim.addCustomers('Ann', 2);
    const listed = async () => (await contact('get_unassigned_list')).info.map((row) => row.external_userid);
    sim.resign('Ann');
    assert.deepEqual(await listed(), []);
    clock.advance(MINUTE);
    sim.rehire('Ann');
    assert.deepEqual(await listed(), ids);
    assert.deepEqual(itemCodes(await resigned.send('Ann', 'Bob', ids)), [0, 0]);
    assert.deepEqual([await listed(), statuses(await resigned.results('Ann', 'Bob'))], [[], []]);
    sim.refuse(ids[1]);
    clock.advance(MINUTE);
    assert.deepEqual([await listed(), statuses(await resigned.results('Ann', 'Bob'))], [[ids[1]], [2, 3]]);
  });

  for (const [unstableUnassignedCursor, next] of [
    [true, 4],
    [false, 2],
  ] as const) {
    it(`pages the unassigned list with ${unstableUnassignedCursor ? 'a shifting' : 'a stable'} cursor`, async () => {
      const { sim, resigned, contact } = await start({ unknowns: { unstableUnassignedCursor } });
      const ids = sim.addCustomers('Ann', 6);
      sim.resign('Ann');
      const first = await contact('get_unassigned_list', { page_size: 2 });
      await resigned.send('Ann', 'Bob', ids.slice(0, 2));
      const second = await contact('get_unassigned_list', { cursor: first.next_cursor });
      assert.deepEqual(
        [first.is_last, second.is_last, second.info[0].external_userid],
        [false, true, ids[next]],
      );
    });
  }

  it('answers 45035 to a parallel resigned call of the same giver only', async () => {
    const { sim, resigned } = await start();
    const [ann, cai] = [sim.addCustomers('Ann', 2), sim.addCustomers('Cai', 1)];
    sim.resign('Ann');
    sim.resign('Cai');
    let during;
    const sendMore = async () => {
      during = [await resigned.send('ANN', 'Bob', [ann[1]]), await resigned.send('Cai', 'Bob', cai)];
    };
    sim.before('externalcontact/resigned/transfer_customer', sendMore, { times: 1 });
    assert.equal((await resigned.send('Ann', 'Bob', [ann[0]])).errcode, 0);
    assert.deepEqual(
      during.map((reply) => reply.errcode),
      [45035, 0],
    );
  });

  it('hangs or ends silently when the receiver leaves', async () => {
    const { sim, onJob } = await start({ unknowns: { hangsWhenPartyLeaves: true } });
    const ids = sim.addCustomers('Ann', 1);
    await onJob.send('Ann', 'Bob', ids);
    sim.resign('Bob');
    assert.equal(sim.completeTakeovers(), 0);
    sim.configure({ unknowns: { hangsWhenPartyLeaves: false } });
    sim.completeTakeovers();
    assert.deepEqual([sim.transfers()[0].outcome, sim.customersOf('Ann')], ['void', ids]);
  });
});

describe('simulator: groups', () => {
  const start = useSimulator();
  const failures = (reply) => reply.failed_chat_list.map((item) => item.errcode);

  it("lists a leaver's groups only by owner, and shows the new owner late", async () => {
    const { sim, contact, clock } = await start({ groupOwnerLagMs: 2000 });
    const [group, dismissed] = sim.addGroups('Ann', 2);
    const move = async (path) =>
      failures(await contact(`groupchat/${path}`, { chat_id_list: [group, dismissed], new_owner: 'Bob' }));
    const owner = async () => (await contact('groupchat/get', { chat_id: group })).group_chat.owner;
    const list = async (more) => (await contact('groupchat/list', { limit: 10, ...more })).group_chat_list;
    sim.dismissGroup(dismissed);
    assert.deepEqual(await move('transfer'), [90500, 49008]);
    sim.resign('Ann');
    assert.deepEqual(await list({}), []);
    assert.deepEqual(await list({ status_filter: 1, owner_filter: { userid_list: ['ann'] } }), [
      { chat_id: group, status: 1 },
    ]);
    assert.deepEqual(await move('onjob_transfer'), [90502, 49008]);
    assert.deepEqual(await move('transfer'), [49008]);
    assert.deepEqual(
      [await owner(), sim.groupOwner(group), await move('transfer')],
      ['Ann', 'Bob', [90507, 49008]],
    );
    clock.advance(2000);
    assert.deepEqual([await owner(), await move('transfer')], ['Bob', [90508, 49008]]);
  });

  it('moves 300 groups of one owner a day', async () => {
    const { sim, contact, advance } = await start();
    sim.addGroups('Ann', 320);
    const move = () =>
      contact('groupchat/onjob_transfer', {
        chat_id_list: sim.groupsOf('Ann').slice(0, 100),
        new_owner: 'Bob',
      });
    for (let call = 0; call < 3; call++) assert.deepEqual(failures(await move()), []);
    assert.equal(failures(await move()).length, 20);
    await advance(14 * 60 * MINUTE);
    assert.deepEqual([failures(await move()), sim.groupTransfers().length], [[], 320]);
  });
});
