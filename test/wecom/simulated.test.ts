import assert from 'node:assert/strict';
import { once } from 'node:events';
import express from 'express';
import { after, DAY } from '../../src/domain/clock.js';
import { startSimulator } from '../../src/simulator/index.js';
import { createCallbackReader } from '../../src/wecom/callback.js';
import { createWeComClient } from '../../src/wecom/client.js';
import { inClientLoginUrl, qrLoginUrl } from '../../src/wecom/login.js';
import { memoryTokens } from '../../src/wecom/tokens.js';

const actions = (outcomes) => outcomes.map((outcome) => outcome.action);

describe('WeCom client against the simulator', () => {
  let sim;
  let wecom;
  let sales;
  beforeEach(async () => {
    sim = await startSimulator();
    sales = sim.addDepartment('销售部');
    sim.addMember('amy', { name: '艾米', departments: [sales], leads: [sales], chats: 4 });
    sim.addMember('bo', { departments: [sales], directLeader: 'amy' });
    wecom = createWeComClient({
      ...sim.credentials,
      apiUrl: sim.url,
      timeoutMs: 20_000,
      tokens: memoryTokens(),
    });
  });
  afterEach(() => sim.close());

  it('reads the directory, across the end of a token', async () => {
    const amy = {
      userid: 'amy',
      name: '艾米',
      status: 'active',
      departments: [sales],
      leads: [sales],
      directLeader: null,
    };
    assert.deepEqual(await wecom.getMember('AMY'), amy);
    sim.expireToken();
    assert.deepEqual(await wecom.listDepartments(), [
      { id: 1, parentId: null },
      { id: sales, parentId: 1 },
    ]);
    assert.equal(await wecom.getDepartmentName(sales), '销售部');
    assert.equal(await wecom.getDepartmentName(999), null);
    assert.deepEqual(await wecom.listServingMembers(), ['amy', 'bo']);
    const now = new Date();
    assert.deepEqual(await wecom.getDailyChats('amy', after(now, -3 * DAY), after(now, -DAY)), [4, 4, 4]);
    sim.disable('bo');
    const [first, bo] = await wecom.listMembers(sales);
    assert.deepEqual([first, bo.status, bo.directLeader], [amy, 'disabled', 'amy']);
    sim.hide('bo');
    assert.equal(await wecom.getMember('bo'), null);
  });

  it('reads a relation the same singly and in a batch', async () => {
    const notes = { addWay: 2, state: 'expo', remark: '老李', description: '续约', remarkCorpName: '远山' };
    const ids = sim.addCustomers('amy', 101, {
      ...notes,
      name: '李四',
      corpName: '远山科技',
      unionid: 'u1',
      tags: ['等级/VIP'],
    });
    const [tag] = await wecom.listTags();
    assert.deepEqual([tag.group, tag.name], ['等级', 'VIP']);
    const { customer, followers } = await wecom.getCustomer(ids[0]);
    assert.deepEqual(customer, { id: ids[0], name: '李四', unionid: 'u1', corpName: '远山科技' });
    const { createdAt, ...relation } = followers[0];
    assert.deepEqual(relation, { userid: 'amy', ...notes, tagIds: [tag.id] });
    assert.ok(createdAt instanceof Date);

    const first = await wecom.listRelations(['amy']);
    const second = await wecom.listRelations(['amy'], first.nextCursor);
    assert.deepEqual(first.items[0], { customer, relation: followers[0] });
    assert.deepEqual([first.items.length, second.items.length, second.nextCursor], [100, 1, null]);
    assert.deepEqual(await wecom.listCustomerIds('amy'), ids);
    assert.deepEqual(await wecom.listCustomerIds('bo'), []);
    assert.deepEqual((await wecom.listRelations(['bo'])).items, []);
    assert.equal(await wecom.getCustomer('wmNobody'), null);
  });

  it('transfers customers in service, and finds one whose reply was lost', async () => {
    const [kept, moved] = sim.addCustomers('amy', 2);
    const pair = { route: 'on_job', giver: 'amy', receiver: 'bo' };
    const send = async (customers) =>
      actions(await wecom.transferCustomers({ ...pair, customers, message: '您好' }));
    sim.addFault({ kind: 'loseReply', endpoint: 'externalcontact/transfer_customer' });
    assert.deepEqual(await send([kept]), ['unknown']);
    assert.deepEqual(await send([kept, moved, 'wmNobody']), ['in_progress', 'accepted', 'gone']);
    sim.refuse(kept);
    sim.completeTakeovers();
    const results = await wecom.listTransferResults(pair);
    assert.deepEqual(
      results.map((row) => [row.customer, row.status]),
      [
        [kept, 'refused'],
        [moved, 'done'],
      ],
    );
    assert.deepEqual(
      sim.transfers().map((transfer) => transfer.message),
      ['您好', '您好'],
    );
  });

  it("reads a leaver's customers and their results past the first page", async () => {
    const ids = sim.addCustomers('amy', 1001);
    const pair = { route: 'resigned', giver: 'amy', receiver: 'bo' };
    const send = (customers) => wecom.transferCustomers({ ...pair, customers, message: null });
    assert.deepEqual(actions(await send([ids[0]])), ['not_resigned']);
    sim.resign('amy');
    assert.deepEqual(
      (await wecom.listUnassigned()).map((row) => row.customer),
      ids,
    );
    for (let start = 0; start < ids.length; start += 100) await send(ids.slice(start, start + 100));
    const results = await wecom.listTransferResults(pair);
    assert.deepEqual(
      results.map((row) => [row.customer, row.status]),
      ids.map((id) => [id, 'waiting']),
    );
  });

  it('reads and transfers groups by both routes', async () => {
    const customers = sim.addCustomers('amy', 1);
    const [first, second, dismissed] = sim.addGroups('amy', 3, { name: '售后群', customers });
    sim.dismissGroup(dismissed);
    const send = async (route, groups) =>
      actions(await wecom.transferGroups({ route, receiver: 'bo', groups }));
    assert.deepEqual(await wecom.listGroups(['amy']), { items: [first, second], nextCursor: null });
    assert.deepEqual((await wecom.listGroups(['amy'], { awaitingInheritance: true })).items, []);
    assert.deepEqual(await wecom.getGroup(first), {
      id: first,
      name: '售后群',
      owner: 'amy',
      members: ['amy'],
      customers,
    });
    assert.equal(await wecom.getGroup(dismissed), null);
    assert.deepEqual(await send('on_job', [first, dismissed]), ['accepted', 'gone']);
    sim.resign('amy');
    assert.deepEqual((await wecom.listGroups(['amy'], { awaitingInheritance: true })).items, [second]);
    assert.deepEqual(await send('on_job', [second]), ['resigned']);
    assert.deepEqual(await send('resigned', [second]), ['accepted']);
    assert.deepEqual(sim.groupsOf('bo'), [first, second]);
  });

  it('delivers a card once, however often it is sent', async () => {
    const card = { to: ['bo', 'nobody'], title: '新客户', lines: ['甲', '乙'], url: sim.url, button: '查看' };
    await wecom.sendCard(card);
    await wecom.sendCard(card);
    assert.deepEqual(
      sim.messages().map(({ to, content }) => [to, content.description]),
      [[['bo'], '甲<br>乙']],
    );
  });

  it('signs a member in by either address, with a code that works once', async () => {
    const { corpId, agentId } = sim.credentials;
    for (const build of [inClientLoginUrl, qrLoginUrl]) {
      const page = new URL(build({ corpId, agentId, redirectUri: sim.url, state: 'ab', origin: sim.url }));
      page.searchParams.set('userid', 'amy');
      const response = await fetch(page, { redirect: 'manual' });
      const code = new URL(response.headers.get('location')).searchParams.get('code');
      assert.deepEqual([await wecom.identify(code), await wecom.identify(code)], ['amy', null]);
    }
  });

  it('reads the callbacks of both configurations', async () => {
    const events = [];
    const server = express()
      .post(
        '/callbacks/:source',
        express.text({ type: '*/*' }),
        ({ params: { source }, query, body }, response) => {
          const { corpId, [`${source}Token`]: token, [`${source}AesKey`]: aesKey } = sim.credentials;
          events.push(createCallbackReader({ corpId, token, aesKey, source }).read(query, body));
          response.end();
        },
      )
      .listen(0, '127.0.0.1');
    await once(server, 'listening');
    sim.setCallbackBase(`http://127.0.0.1:${server.address().port}`);
    sim.resign('amy');
    await sim.callbacksIdle();
    server.close();
    assert.deepEqual(Object.fromEntries(events.map(({ source, cue }) => [source, cue])), {
      app: { type: 'member.changed', member: 'amy' },
      contacts: { type: 'member.deleted', member: 'amy' },
    });
  });
});
