import { z } from 'zod';
import { ROLES, type Caller } from '../../domain/actor.js';
import { administrator } from '../../messages/access.js';
import { getMember } from '../../store/members.js';
import { route } from '../route.js';
import type { SessionCaller } from './sessions.js';

const hasSession = (caller: Caller): caller is SessionCaller => 'csrfToken' in caller;

export const meRoute = route({
  method: 'get',
  path: '/v1/me',
  summary: 'Tell who is calling',
  role: 'member',
  reply: z
    .object({
      userid: z.string().nullable().describe('Null for a key, and after a link that named nobody'),
      name: z.string(),
      role: z.enum(ROLES),
      readOnly: z.boolean(),
      csrfToken: z.string().nullable().describe('With a cookie, send it as X-CSRF-Token on all but GET'),
      demo: z.boolean().describe('The company is made up, and WeCom is the simulator'),
    })
    .meta({ id: 'Me' }),
  async handle({ services, config, caller, language }) {
    const member = caller.memberId === null ? null : await getMember(services.db, caller.memberId);
    return {
      userid: member?.userid ?? null,
      name: member?.name ?? (hasSession(caller) ? administrator[language] : caller.name),
      role: caller.role,
      readOnly: caller.readOnly,
      csrfToken: hasSession(caller) ? caller.csrfToken : null,
      demo: config.demo === true,
    };
  },
});
