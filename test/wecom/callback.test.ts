import assert from 'node:assert/strict';
import { encrypt, getSignature } from '@wecom/crypto';
import fc from 'fast-check';
import { CallbackError, createCallbackReader, MAX_CALLBACK_BYTES } from '../../src/wecom/callback.js';

// The settings of Tencent's published vectors: https://developer.work.weixin.qq.com/document/path/90968
const settings = {
  corpId: 'wx5823bf96d3bd56c7',
  token: 'QDG6eK',
  aesKey: 'jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C',
  source: 'app',
};
const reader = createCallbackReader(settings);

const envelope = (ciphertext) => `<xml><Encrypt><![CDATA[${ciphertext}]]></Encrypt></xml>`;
const signed = (ciphertext, token = settings.token) => [
  { timestamp: '1', nonce: '2', msg_signature: getSignature(token, '1', '2', ciphertext) },
  envelope(ciphertext),
];
function sealed(message, changes = {}) {
  const { aesKey, corpId, token } = { ...settings, ...changes };
  return signed(encrypt(aesKey, message, corpId, Buffer.alloc(16, changes.salt)), token);
}
function event(kind, fields = {}) {
  const [Event, ChangeType] = kind.split('/');
  const all = { FromUserName: 'sys', CreateTime: 1700000000, MsgType: 'event', Event, ChangeType, ...fields };
  const elements = Object.entries(all).filter(([, value]) => value !== undefined);
  return `<xml>${elements.map(([name, value]) => `<${name}>${value}</${name}>`).join('\n')}</xml>`;
}
const read = (message, changes) => reader.read(...sealed(message, changes));
const refuses = (code, run) => assert.throws(run, { name: 'CallbackError', code });

const pair = { UserID: '00123', ExternalUserID: '<![CDATA[wm1]]>' };
const parties = { member: '00123', customer: 'wm1' };
const added = (fields) => event('change_external_contact/add_external_contact', { ...pair, ...fields });

describe('WeCom callbacks', () => {
  it('passes the published vector for checking the URL, with its + escaped or not', () => {
    const echostr =
      'P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==';
    const query = {
      timestamp: '1409659589',
      nonce: '263014780',
      msg_signature: '5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3',
    };
    assert.equal(reader.verifyUrl({ ...query, echostr }), '1616140317555161061');
    assert.equal(
      reader.verifyUrl({ ...query, echostr: echostr.replaceAll('+', ' ') }),
      '1616140317555161061',
    );
    refuses('wrong_signature', () => reader.verifyUrl({ ...query, echostr, nonce: '1' }));
  });

  it('passes the published vector for a message, which is chat and of no interest', () => {
    const ciphertext =
      'RypEvHKD8QQKFhvQ6QleEB4J58tiPdvo+rtK1I9qca6aM/wvqnLSV5zEPeusUiX5L5X/0lWfrf0QADHHhGd3QczcdCUpj911L3vg3W/sYYvuJTs3TUUkSUXxaccAS0qhxchrRYt66wiSpGLYL42aM6A8dTT+6k4aSknmPj48kzJs8qLjvd4Xgpue06DOdnLxAUHzM6+kDZ+HMZfJYuR+LtwGc2hgf5gsijff0ekUNXZiqATP7PF5mZxZ3Izoun1s4zG4LUMnvw2r+KqCKIw+3IQH03v+BCA9nMELNqbSf6tiWSrXJB3LAVGUcallcrw8V2t9EL4EhzJWrQUax5wLVMNS0+rUPA3k22Ncx4XXZS9o0MBH27Bo6BpNelZpS+/uh9KsNlY6bHCmJU9p8g7m3fVKn28H3KDYA5Pl/T8Z1ptDAVe0lXdQ2YoyyH2uyPIGHBZZIs2pDBS8R07+qN+E7Q==';
    const query = {
      timestamp: '1409659813',
      nonce: '1372623149',
      msg_signature: '477715d11cdb4164915debcba66cb864d751f3e6',
    };
    assert.equal(reader.read(query, envelope(ciphertext)), null);
    assert.match(reader.verifyUrl({ ...query, echostr: ciphertext }), /\[hello\].*<\/xml>$/s);
  });

  it('turns each event into its cue', () => {
    const changed = { type: 'member.changed', member: '00123' };
    const directory = { type: 'directory.changed' };
    const removed = { type: 'relation.removed', ...parties };
    const group = { type: 'group.changed', group: 'wr1', dismissed: false };
    const cases = [
      ['subscribe', { FromUserName: '00123' }, changed],
      ['unsubscribe', { FromUserName: '00123' }, changed],
      ['change_contact/create_user', pair, changed],
      ['change_contact/update_user', { ...pair, NewUserID: '' }, changed],
      ['change_contact/update_user', { ...pair, NewUserID: '1e3' }, { ...changed, newUserid: '1e3' }],
      ['change_contact/delete_user', pair, { ...changed, type: 'member.deleted' }],
      ['change_contact/create_party', {}, directory],
      ['change_contact/update_party', {}, directory],
      ['change_contact/delete_party', {}, directory],
      ['change_contact/update_tag', {}, directory],
      ['change_external_tag/shuffle', {}, directory],
      [
        'change_external_contact/add_external_contact',
        { ...pair, State: '春节&amp;', WelcomeCode: 'w' },
        { type: 'relation.added', ...parties, state: '春节&', welcomeCode: 'w' },
      ],
      [
        'change_external_contact/add_half_external_contact',
        { ...pair, State: '<![CDATA[]]>' },
        { type: 'relation.added', ...parties },
      ],
      ['change_external_contact/edit_external_contact', pair, { type: 'relation.edited', ...parties }],
      ['change_external_contact/del_external_contact', pair, { ...removed, byTransfer: false }],
      [
        'change_external_contact/del_external_contact',
        { ...pair, Source: 'DELETE_BY_TRANSFER' },
        { ...removed, byTransfer: true },
      ],
      ['change_external_contact/del_follow_user', pair, { type: 'customer.left', ...parties }],
      ['change_external_contact/transfer_fail', pair, { type: 'transfer.failed', ...parties }],
      ['change_external_chat/create', { ChatId: 'wr1' }, group],
      ['change_external_chat/update', { ChatId: 'wr1' }, group],
      ['change_external_chat/dismiss', { ChatId: 'wr1' }, { ...group, dismissed: true }],
    ];
    for (const [kind, fields, cue] of cases) assert.deepEqual(read(event(kind, fields)).cue, cue, kind);
  });

  it('ignores events that it does not know', () => {
    for (const kind of ['enter_agent', 'change_contact/new_thing', 'constructor'])
      assert.equal(read(event(kind)), null);
  });

  it('gives a repeat the same id, and another event of that second another', () => {
    const first = read(added());
    assert.deepEqual([first.source, first.occurredAt], ['app', new Date(1700000000_000)]);
    assert.equal(read(added(), { salt: 1 }).id, first.id);
    assert.notEqual(read(added({ UserID: '123' })).id, first.id);
  });

  it('takes a declaration, and markup inside CDATA as text', () => {
    const state = '<!DOCTYPE x>&amp;<b>';
    const message = `\uFEFF<?xml version="1.0" encoding="UTF-8"?>\n${added({ State: `<![CDATA[${state}]]>` })}\n`;
    assert.equal(read(message).cue.state, state);
  });

  it('tells a wrong token, key and corp id apart', () => {
    refuses('wrong_signature', () => read(added(), { token: 'other', aesKey: 'A'.repeat(43) }));
    refuses('wrong_key', () => read(added(), { aesKey: 'A'.repeat(43) }));
    refuses('wrong_corp', () => read(added(), { corpId: 'ww2' }));
  });

  it('refuses a malformed query, ciphertext or event', () => {
    const [query, body] = sealed(added());
    for (const bad of [undefined, {}, { ...query, nonce: ['2', '2'] }])
      refuses('malformed', () => reader.read(bad, body));
    for (const ciphertext of ['', 'AAAA']) refuses('malformed', () => reader.read(...signed(ciphertext)));
    for (const fields of [
      { UserID: undefined },
      { UserID: 'a\0' },
      { UserID: '<a>1</a>' },
      { CreateTime: '1e99' },
    ]) {
      refuses('malformed', () => read(added(fields)));
    }
  });

  it('refuses entities, nesting and broken XML, outside the encryption and inside', () => {
    const [query] = sealed(added());
    const wrappings = [
      (xml) => `<!DOCTYPE xml [<!ENTITY a "aaaa">]>${xml}`,
      (xml) => xml.replace('<xml>', '<xml><a b="<![CDATA["/><!DOCTYPE x [<!ENTITY a "b">]><c d="]]>"/>'),
      (xml) => xml.replace('<xml>', `<xml>${'<a>'.repeat(5000)}${'</a>'.repeat(5000)}`),
      (xml) => xml.replace('</xml>', `${'<![CDATA['.repeat(5000)}</xml>`),
      (xml) => xml.slice(0, -1),
    ];
    for (const wrap of wrappings) {
      refuses('malformed', () => reader.read(query, wrap(sealed(added())[1])));
      refuses('malformed', () => read(wrap(added())));
    }
    refuses('too_large', () => reader.read(query, envelope('A'.repeat(MAX_CALLBACK_BYTES))));
  });

  describe('fuzzed', () => {
    const options = { seed: 90968, numRuns: 1000 };
    const pieces = [
      '<',
      '>',
      '</xml>',
      '<xml>',
      '<![CDATA[',
      ']]>',
      '&#0;',
      '&a;',
      '<__proto__/>',
      '<UserID/>',
      '\0',
    ];
    const junk = fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' }));
    const mangled = (text) =>
      fc
        .array(fc.tuple(fc.nat(text.length), fc.nat(8), junk), { minLength: 1, maxLength: 3 })
        .map((edits) =>
          edits.reduce((all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut), text),
        );
    function unlessRefused(run) {
      try {
        return run();
      } catch (error) {
        assert.ok(error instanceof CallbackError, String(error));
        return undefined;
      }
    }

    it('a mangled envelope is refused or gives the very same event', () => {
      const [query, body] = sealed(added());
      const original = reader.read(query, body);
      const property = fc.property(mangled(body), (text) => {
        const result = unlessRefused(() => reader.read(query, text));
        if (result !== undefined) assert.deepEqual(result, original);
      });
      fc.assert(property, options);
    });

    it('a mangled event is refused, ignored or fit to store', () => {
      const property = fc.property(mangled(added({ State: 'spring-fair' })), (text) => {
        const result = unlessRefused(() => read(text));
        if (!result) return;
        assert.ok(result.occurredAt.getTime() >= 0);
        for (const value of Object.values(result.cue)) assert.match(value, /^[^\0\p{Surrogate}]+$/u);
      });
      fc.assert(property, options);
    });

    it('no query passes by chance', () => {
      const value = fc.oneof(fc.string(), fc.jsonValue());
      const queries = fc.record({ msg_signature: value, timestamp: value, nonce: value, echostr: value });
      fc.assert(
        fc.property(queries, (query) => unlessRefused(() => reader.verifyUrl(query)) === undefined),
        options,
      );
    });
  });
});
