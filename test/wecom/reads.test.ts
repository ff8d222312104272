import assert from 'node:assert/strict';
import { isUnreadable } from '../../src/wecom/api.js';
import { until } from '../support/until.js';
import { failing, failureOf, ok, useScriptedServer } from './scriptedServer.js';

const UNASSIGNED = 'externalcontact/get_unassigned_list';
const RELATIONS = 'externalcontact/batch/get_by_user';
const unassigned = (ids, fields) =>
  ok({
    info: ids.map((id) => ({ handover_userid: 'amy', external_userid: id, dimission_time: 60 })),
    ...fields,
  });

describe('WeCom client: reads and cards', () => {
  const wecom = useScriptedServer();

  it('puts the main department first and keeps leadership with its department', async () => {
    const user = { userid: '007', name: '张三', status: 5, department: [2, 3], main_department: 3 };
    wecom.on('user/get', ok({ ...user, is_leader_in_dept: [1, 0], direct_leader: ['bo'] }));
    assert.deepEqual(await wecom.client().getMember('a&b=c'), {
      userid: '007',
      name: '张三',
      status: 'quit',
      departments: [3, 2],
      leads: [2],
      directLeader: 'bo',
    });
    assert.equal(wecom.asked('user/get')[0].query.userid, 'a&b=c');
  });

  it('takes "no such thing" for an answer and not for a fault', async () => {
    const client = wecom.client();
    const cases = [
      ['user/get', 60111, () => client.getMember('amy'), null],
      ['user/get', 60011, () => client.getMember('amy'), null],
      ['department/get', 48009, () => client.getDepartmentName(2), null],
      ['externalcontact/get', 84061, () => client.getCustomer('c1'), null],
      ['externalcontact/list', 84061, () => client.listCustomerIds('amy'), []],
      ['externalcontact/groupchat/get', 49008, () => client.getGroup('g1'), null],
      ['auth/getuserinfo', 40029, () => client.identify('code'), null],
      [RELATIONS, 84061, async () => (await client.listRelations(['amy'])).items, []],
    ];
    for (const [endpoint, errcode, read, answer] of cases) {
      wecom.on(endpoint, failing(errcode));
      assert.deepEqual(await read(), answer);
      assert.equal(wecom.reports.at(-1).action, 'ok');
      wecom.on(endpoint, failing(60020));
      assert.equal((await failureOf(read())).action, 'config');
    }
  });

  it('never takes a failed read for an empty one', async () => {
    wecom.on('externalcontact/list', failing(60111, { external_userid: [] }));
    assert.ok(isUnreadable(await failureOf(wecom.client().listCustomerIds('amy'))));
    wecom.on(RELATIONS, failing(84061, { external_contact_list: [] }));
    assert.ok(isUnreadable(await failureOf(wecom.client().listRelations(['amy', 'bo']))));
  });

  it('gathers followers from every page, without personal tags or characters that cannot be stored', async () => {
    const contact = { external_userid: 'c1', name: '李\0四\ud83d😀' };
    const tags = [{ tag_id: 't1', type: 1 }, { type: 2 }];
    wecom.on('externalcontact/get', ({ query }) =>
      query.cursor
        ? ok({ external_contact: contact, follow_user: [{ userid: 'bo' }] })
        : ok({ external_contact: contact, follow_user: [{ userid: 'amy', tags }], next_cursor: 'p2' }),
    );
    const { customer, followers } = await wecom.client().getCustomer('c1');
    assert.equal(customer.name, '李四😀');
    assert.deepEqual(
      followers.map(({ userid, tagIds }) => ({ userid, tagIds })),
      [
        { userid: 'amy', tagIds: ['t1'] },
        { userid: 'bo', tagIds: [] },
      ],
    );
  });

  it('starts a list again when its cursor is forgotten, and lists each row once', async () => {
    const replies = [
      unassigned(['gone'], { next_cursor: 'p2' }),
      failing(50100),
      unassigned(['c1', 'c2'], { next_cursor: 'p2' }),
      unassigned(['c2', 'c3'], { next_cursor: 'p3', is_last: true }),
    ];
    wecom.on(UNASSIGNED, () => replies.shift());
    const rows = await wecom.client().listUnassigned();
    assert.deepEqual(
      rows.map((row) => row.customer),
      ['c1', 'c2', 'c3'],
    );
    assert.deepEqual(
      wecom.asked(UNASSIGNED).map(({ body }) => body.cursor),
      [undefined, 'p2', undefined, 'p2'],
    );
  });

  it('gives the first page for a stored cursor that WeCom has forgotten', async () => {
    const firstPage = ok({
      external_contact_list: [],
      next_cursor: 'new',
      fail_info: { unlicensed_userid_list: ['bo'] },
    });
    wecom.on(RELATIONS, ({ body }) => (body.cursor ? failing(50100) : firstPage));
    assert.deepEqual(await wecom.client().listRelations(['amy', 'bo'], 'old'), {
      items: [],
      nextCursor: 'new',
      unreadable: ['bo'],
    });
  });

  it('fails a list that cannot be read to its end', async () => {
    for (const secondPage of [failing(50100), failing(-1), unassigned([], { next_cursor: 'p2' })]) {
      wecom.on(UNASSIGNED, ({ body }) =>
        body.cursor ? secondPage : unassigned(['c1'], { next_cursor: 'p2' }),
      );
      assert.equal((await failureOf(wecom.client().listUnassigned())).action, 'retry');
    }
  });

  it('reads every status of a result, and drops "no record"', async () => {
    const customer = [1, 2, 3, 4, 5].map((status) => ({
      external_userid: `c${status}`,
      status,
      takeover_time: status < 3 ? status : 0,
    }));
    wecom.on('externalcontact/transfer_result', ok({ customer, next_cursor: '' }));
    assert.deepEqual(
      await wecom.client().listTransferResults({ route: 'on_job', giver: 'a', receiver: 'b' }),
      [
        { customer: 'c1', status: 'done', takeoverAt: new Date(1000) },
        { customer: 'c2', status: 'waiting', takeoverAt: new Date(2000) },
        { customer: 'c3', status: 'refused', takeoverAt: null },
        { customer: 'c4', status: 'receiver_full', takeoverAt: null },
      ],
    );
  });

  it("does not ask for the whole corp's groups when given no owner", async () => {
    assert.deepEqual(await wecom.client().listGroups([]), { items: [], nextCursor: null });
    assert.deepEqual(wecom.reports, []);
  });

  it("identifies only the corp's own members", async () => {
    const replies = [ok({ userid: 'amy' }), ok({ openid: 'o1' }), ok({ userid: 'ww2/amy' })];
    wecom.on('auth/getuserinfo', () => replies.shift());
    const client = wecom.client();
    assert.equal(await client.identify('a'), 'amy');
    for (const code of ['b', 'c', '', 'x'.repeat(513)]) assert.equal(await client.identify(code), null);
  });

  it('keeps five calls to an endpoint open at most, and lets other endpoints pass', async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    wecom.on('user/list', () => released);
    wecom.on('user/get', failing(60111));
    const client = wecom.client();
    const reads = Promise.all(Array.from({ length: 12 }, (_, id) => client.listMembers(id)));
    await until('five are open', () => wecom.asked('user/list').length >= 5);
    await client.getMember('amy');
    assert.equal(wecom.asked('user/list').length, 5);
    release(ok({ userlist: [] }));
    assert.equal((await reads).length, 12);
  });

  it("keeps a card's text as text, within WeCom's lengths, and to the members named", async () => {
    wecom.on('message/send', failing(81013));
    await wecom.client().sendCard({
      to: ['amy', '@all', 'x|y', 'bo@corp'],
      title: '😀'.repeat(200),
      lines: ['<a href="x">', '客'.repeat(493), 'cut'],
      url: 'https://handover.example/1',
      button: '查看',
    });
    const { touser, agentid, textcard } = wecom.asked('message/send')[0].body;
    assert.deepEqual([touser, agentid], ['amy|bo@corp', 7]);
    assert.equal(textcard.title, `${'😀'.repeat(127)}…`);
    assert.equal(textcard.description, `＜a href="x"＞<br>${'客'.repeat(493)}…`);
  });
});
