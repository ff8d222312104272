import { pauseSending, resumeSending } from '../../operations/pause.js';
import { route } from '../route.js';
import { presentStatus, statusSchema } from '../views/status.js';

const sendingSwitch = (path: string, summary: string, turn: typeof pauseSending) =>
  route({
    method: 'post',
    path,
    summary,
    role: 'admin',
    reply: statusSchema,
    async handle(request) {
      await turn(request.services, request.caller);
      return presentStatus(request);
    },
  });

export const statusRoutes = [
  route({
    method: 'get',
    path: '/v1/status',
    summary: 'Read the health of the installation, with the remedy for what is wrong',
    role: 'member',
    reply: statusSchema,
    handle: presentStatus,
  }),
  sendingSwitch('/v1/pause', 'Stop sending transfers to WeCom', pauseSending),
  sendingSwitch('/v1/resume', 'Go on sending', resumeSending),
];
