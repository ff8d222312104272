import assert from 'node:assert/strict';
import { MINUTE, useSimulator } from './harness.js';

describe('simulator: sign-in and messages', () => {
  const start = useSimulator();
  const pageUrl = (sim, path) =>
    `${sim.url}${path}?${new URLSearchParams({ appid: sim.credentials.corpId, redirect_uri: `${sim.url}/back?a=1`, state: 'f00' })}`;

  for (const path of ['/connect/oauth2/authorize', '/wwlogin/sso/login']) {
    it(`signs a member in at ${path}, with a code that works once`, async () => {
      const { sim, get } = await start();
      sim.updateMember('Ann', { name: '<b>安</b>' });
      const page = await (await fetch(pageUrl(sim, path))).text();
      const [, href] = /<a href="([^"]+)">&lt;b&gt;安/.exec(page);
      const reply = await fetch(sim.url + path + href.replaceAll('&amp;', '&'), { redirect: 'manual' });
      const { a, state, code } = Object.fromEntries(new URL(reply.headers.get('location')).searchParams);
      assert.deepEqual([a, state, (await get('auth/getuserinfo', { code })).userid], ['1', 'f00', 'Ann']);
      assert.equal((await get('auth/getuserinfo', { code })).errcode, 40029);
    });
  }

  it('refuses a disabled member, an untrusted domain and an old code', async () => {
    const { sim, get, clock } = await start();
    const status = async (userid) =>
      (await fetch(`${pageUrl(sim, '/wwlogin/sso/login')}&userid=${userid}`, { redirect: 'manual' })).status;
    sim.disable('Bob');
    assert.deepEqual([await status('Ann'), await status('Bob')], [302, 400]);
    sim.configure({ trustedDomain: 'handover.example' });
    assert.equal(await status('Ann'), 400);
    const code = sim.loginCode('Ann');
    clock.advance(5 * MINUTE);
    assert.equal((await get('auth/getuserinfo', { code })).errcode, 40029);
  });

  it('delivers a message to valid members, and drops a repeat', async () => {
    const { sim, post } = await start();
    const send = (touser) =>
      post('message/send', {
        touser,
        agentid: sim.credentials.agentId,
        msgtype: 'text',
        text: { content: '你好' },
        enable_duplicate_check: 1,
      });
    assert.equal((await send('ann|NoOne')).invaliduser, 'noone');
    assert.deepEqual([(await send('Ann')).errcode, (await send('NoOne')).errcode], [0, 81013]);
    assert.deepEqual(
      sim.messages().map(({ to, content }) => [to, content]),
      [[['Ann'], { content: '你好' }]],
    );
  });
});

describe('simulator: control API', () => {
  const start = useSimulator();
  const drive = (sim, name, body, type = 'application/json') =>
    fetch(`${sim.url}/simulator/${name}`, { method: 'POST', headers: { 'content-type': type }, body });

  it('acts, sets faults and reads the record', async () => {
    const { sim, get } = await start();
    const run = async (name, ...args) => (await drive(sim, name, JSON.stringify(args))).json();
    const [customer] = await run('addCustomers', 'Ann', 1);
    await run('resign', 'Ann', { silent: true });
    await run('addFault', { endpoint: 'user/get', kind: 'throttle' });
    assert.equal((await get('user/get', { userid: 'Bob' })).errcode, 45009);
    assert.deepEqual(await run('unassigned'), [{ customer, giver: 'Ann' }]);
  });

  it('names the cause of a refusal and changes nothing', async () => {
    const { sim } = await start();
    const before = [sim.members(), sim.settings()];
    for (const [name, body, status, cause, type] of [
      ['resign', '["Nobody"]', 400, /no member Nobody/],
      ['addMember', '["ann"]', 400, /taken/],
      ['updateMember', '["Ann", {"name": "新", "departments": [9]}]', 400, /no department 9/],
      ['configure', '[{"latencyMs": 5, "unknowns": {"typo": true}}]', 400, /typo/],
      ['resign', '["Ann"', 400, /JSON/],
      ['resign', '["Ann"]', 400, /application\/json/, 'text/plain'],
      ['constructor', '[]', 404, /No such command/],
    ]) {
      const reply = await drive(sim, name, body, type);
      assert.equal(reply.status, status);
      assert.match((await reply.json()).detail, cause);
    }
    assert.deepEqual([sim.members(), sim.settings()], before);
  });
});
