import assert from 'node:assert/strict';
import { inClientLoginUrl, qrLoginUrl } from '../../src/wecom/login.js';

const request = { corpId: 'ww1', agentId: 7, redirectUri: 'https://a.example/in?x=1&y', state: 'ab12' };
const redirect = 'https%3A%2F%2Fa.example%2Fin%3Fx%3D1%26y';

describe('WeCom sign-in addresses', () => {
  it('builds the one for the WeCom client', () => {
    assert.equal(
      inClientLoginUrl(request),
      `https://open.weixin.qq.com/connect/oauth2/authorize?appid=ww1&redirect_uri=${redirect}&response_type=code&scope=snsapi_base&state=ab12&agentid=7#wechat_redirect`,
    );
  });

  it('builds the one for a QR code', () => {
    assert.equal(
      qrLoginUrl({ ...request, language: 'en' }),
      `https://login.work.weixin.qq.com/wwlogin/sso/login?login_type=CorpApp&appid=ww1&agentid=7&redirect_uri=${redirect}&state=ab12&lang=en`,
    );
  });

  it('points both at another origin', () => {
    const origin = 'http://127.0.0.1:8123';
    for (const build of [inClientLoginUrl, qrLoginUrl]) {
      assert.equal(new URL(build({ ...request, origin })).origin, origin);
    }
  });
});
