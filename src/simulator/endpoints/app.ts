import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { credentials } from '../credentials.js';
import { Errcode, Rejection } from '../errors.js';
import { HOUR, MINUTE } from '../time.js';
import type { World } from '../world/world.js';
import { endpoint, id } from './endpoint.js';

const addressed = z.object({
  touser: id.transform((joined) => joined.split('|')).pipe(z.array(id).max(1000)),
  agentid: z.int(),
  enable_duplicate_check: z.literal([0, 1]).default(0),
  duplicate_check_interval: z.int().min(0).max(14_400).default(1800),
});
const messageRequest = z.discriminatedUnion('msgtype', [
  addressed.extend({ msgtype: z.literal('text'), text: z.object({ content: id }) }),
  addressed.extend({
    msgtype: z.literal('textcard'),
    textcard: z.object({ title: id, description: id, url: id.max(2048), btntxt: z.string().default('详情') }),
  }),
]);
type MessageRequest = z.infer<typeof messageRequest>;

const cut = (text: string, characters: number) => Array.from(text).slice(0, characters).join('');

/** WeCom cuts what is too long and does not say so. */
function contentOf(request: MessageRequest): Record<string, string> {
  if (request.msgtype === 'text')
    return { content: Buffer.from(request.text.content).toString('utf8', 0, 2048) };
  const { title, description, url, btntxt } = request.textcard;
  return { title: cut(title, 128), description: cut(description, 512), url, btntxt: cut(btntxt, 4) };
}

function sendMessage({ directory, messages, now }: World, request: MessageRequest) {
  if (request.agentid !== credentials.agentId) throw new Rejection(Errcode.badAgentId, 'invalid agentid');
  const named = request.touser.includes('@all')
    ? directory.visible().map(({ userid }) => userid)
    : request.touser;
  const valid = new Set(named.flatMap((userid) => directory.findVisible(userid)?.userid ?? []));
  if (valid.size === 0) throw new Rejection(Errcode.noRecipient, 'user & party & tag all invalid');

  const at = now();
  const content = contentOf(request);
  const isDropped = (userid: string) => {
    const earlier = messages.filter((message) => message.to.includes(userid));
    const within = (span: number) => earlier.filter((message) => at - message.at < span);
    const repeats = within(request.enable_duplicate_check * request.duplicate_check_interval * 1000);
    return (
      within(MINUTE).length >= 30 ||
      within(HOUR).length >= 1000 ||
      repeats.some((message) => isDeepStrictEqual(message.content, content))
    );
  };
  const to = [...valid].filter((userid) => !isDropped(userid));
  if (to.length > 0) messages.push({ to, msgtype: request.msgtype, content, at });
  const invalid = named.filter((userid) => !directory.findVisible(userid));
  return { msgid: randomUUID(), invaliduser: invalid.join('|').toLowerCase() };
}

export const appEndpoints = {
  gettoken: endpoint(
    'GET',
    z.object({ corpid: z.string().optional(), corpsecret: z.string().optional() }),
    ({ access }, { corpid, corpsecret }) => {
      if (!corpid) throw new Rejection(Errcode.missingCorpId, 'corpid missing');
      if (!corpsecret) throw new Rejection(Errcode.missingSecret, 'corpsecret missing');
      if (corpid !== credentials.corpId) throw new Rejection(Errcode.badCorpId, 'invalid corpid');
      if (corpsecret !== credentials.secret) throw new Rejection(Errcode.badSecret, 'invalid credential');
      return access.issueToken();
    },
  ),

  'auth/getuserinfo': endpoint('GET', z.object({ code: id.max(512) }), ({ access, directory }, { code }) => {
    const userid = access.redeemCode(code);
    if (userid.includes('/')) return { userid };
    const member = directory.find(userid);
    return member ? { userid: member.userid } : { openid: `o${randomUUID()}` };
  }),

  'message/send': endpoint('POST', messageRequest, sendMessage),
};
