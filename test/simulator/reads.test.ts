import assert from 'node:assert/strict';
import { DAY, MINUTE, useSimulator } from './harness.js';

describe('simulator: reads', () => {
  const start = useSimulator();

  it('checks secrets and tokens, and records neither', async () => {
    const { sim, get, clock, advance } = await start();
    const ann = async (query = {}) => (await get('user/get', { userid: 'ann', ...query })).errcode;
    assert.equal(
      (await get('gettoken', { corpid: sim.credentials.corpId, corpsecret: 'wrong' })).errcode,
      40001,
    );
    assert.deepEqual(
      [await ann(), await ann({ access_token: '' }), await ann({ access_token: 'x' })],
      [0, 41001, 40014],
    );
    clock.advance(120 * MINUTE);
    assert.equal(await ann(), 42001);
    await advance(0);
    sim.expireToken();
    assert.equal(await ann(), 42001);
    assert.doesNotMatch(JSON.stringify(sim.calls()), /access_token|corpsecret/);
  });

  it('finds members in any case, and cannot tell hidden from deleted', async () => {
    const { sim, get } = await start();
    assert.equal((await get('user/get', { userid: 'ANN' })).userid, 'Ann');
    sim.hide('bob');
    sim.resign('cai');
    sim.disable('ann');
    for (const userid of ['Bob', 'Cai']) assert.equal((await get('user/get', { userid })).errcode, 60111);
    const { userlist } = await get('user/list', { department_id: 1 });
    assert.deepEqual(
      userlist.map(({ userid, status }) => [userid, status]),
      [['Ann', 2]],
    );
    assert.deepEqual((await get('externalcontact/get_follow_user_list')).follow_user, ['ann']);
  });

  it('lists departments below the one asked for, with their leaders', async () => {
    const { sim, get } = await start();
    const sales = sim.addDepartment('销售部');
    const east = sim.addDepartment('华东', { parentId: sales });
    sim.updateMember('ann', { departments: [east], leads: [east] });
    assert.deepEqual(
      (await get('department/simplelist', { id: sales })).department_id.map(({ id }) => id),
      [sales, east],
    );
    const { department } = await get('department/get', { id: east });
    assert.deepEqual(
      [department.name, department.parentid, department.department_leader],
      ['华东', sales, ['Ann']],
    );
  });

  it('answers 84061 with an empty list for a member without customers', async () => {
    const { get } = await start();
    const reply = await get('externalcontact/list', { userid: 'Ann' });
    assert.deepEqual([reply.errcode, reply.external_userid], [84061, []]);
  });

  it('pages relations across members and skips none when earlier ones go', async () => {
    const { sim, contact } = await start();
    const all = [...sim.addCustomers('Ann', 150), ...sim.addCustomers('Bob', 50)];
    const page = (cursor?) =>
      contact('batch/get_by_user', { userid_list: ['Ann', 'Bob'], limit: 500, cursor });
    const first = await page();
    sim.memberDeletesCustomer(all[0], 'Ann');
    const second = await page(first.next_cursor);
    const rows = [...first.external_contact_list, ...second.external_contact_list];
    assert.deepEqual(
      rows.map((row) => row.external_contact.external_userid),
      all,
    );
    assert.equal(second.next_cursor, '');
    assert.equal((await page('nonsense')).errcode, 50100);
  });

  it('plays a batch with an empty member both ways', async () => {
    const { sim, contact } = await start();
    sim.addCustomers('Ann', 1);
    const read = () => contact('batch/get_by_user', { userid_list: ['Ann', 'Bob'] });
    assert.equal((await read()).errcode, 84061);
    sim.configure({ unknowns: { batchFailsOnBadMember: false } });
    assert.equal((await read()).external_contact_list.length, 1);
  });

  it('shows each follower with their own tags, and no leaver', async () => {
    const { sim, get, contact } = await start();
    const [id] = sim.addCustomers('Ann', 1, { tags: ['等级/VIP'], state: 'expo' });
    sim.shareCustomer(id, 'Bob');
    sim.editTags(id, 'Bob', { add: ['地区/华东'], remove: ['VIP'] });
    const read = () => get('externalcontact/get', { external_userid: id });
    assert.deepEqual(
      (await read()).follow_user.map((each) => [
        each.userid,
        each.add_way,
        each.state,
        each.tags.map((tag) => tag.tag_name),
      ]),
      [
        ['Ann', 1, 'expo', ['VIP']],
        ['Bob', 201, undefined, ['华东']],
      ],
    );
    assert.deepEqual(
      (await contact('get_corp_tag_list')).tag_group.map((group) => group.group_name),
      ['等级', '地区'],
    );
    sim.resign('Ann');
    sim.resign('Bob');
    assert.equal((await read()).errcode, 84061);
    sim.configure({ unknowns: { leaversStayReadable: true } });
    assert.equal((await read()).follow_user.length, 2);
  });

  it('sums chats over members, a row a day, for 30 days at most', async () => {
    const { sim, contact, clock } = await start();
    sim.setChats('Ann', [1, 2, 3]);
    sim.setChats('Bob', 10);
    const ago = (days) => (clock.now().getTime() - days * DAY) / 1000;
    const read = (from) =>
      contact('get_user_behavior_data', { userid: ['Ann', 'Bob'], start_time: ago(from), end_time: ago(1) });
    assert.deepEqual(
      (await read(3)).behavior_data.map((day) => day.chat_cnt),
      [13, 12, 11],
    );
    assert.equal((await read(40)).errcode, 40058);
  });

  it('makes the same company from the same seed, at exactly the size asked', async () => {
    const company = { members: 73, relations: 2000, groups: 12 };
    const [one, same, other] = await Promise.all([7, 7, 8].map((seed) => start({ seed, company })));
    const relations = one.sim.allRelations();
    assert.deepEqual(
      [one.sim.members().length, relations.length, one.sim.allGroups().length],
      [73, 2000, 12],
    );
    assert.deepEqual(relations, same.sim.allRelations());
    assert.notDeepEqual(relations, other.sim.allRelations());
    const shared = relations.length - new Set(relations.map(({ customer }) => customer)).size;
    assert.ok(shared > 20 && shared < 120, `${shared} customers have two followers`);
    assert.deepEqual(new Set(one.sim.tags().map((tag) => tag.group)), new Set(['地区', '行业', '等级']));
  });
});
