/** What a supervisor of processes and a monitor ask. */
import { Router } from 'express';
import { Refusal } from '../../domain/refusal.js';
import { notCopiedYet, roleTooLow } from '../../messages/api.js';
import { getInstallation } from '../../store/installation.js';
import type { RouteContext } from '../serveRoutes.js';

export function healthRouter(
  { services, authenticate }: RouteContext,
  metrics: () => Promise<string>,
): Router {
  return Router()
    .get('/healthz', (_request, response) => {
      response.json({ status: 'ok' });
    })
    .get('/readyz', async (_request, response) => {
      const { copiedAt } = await getInstallation(services.db);
      if (!copiedAt) throw new Refusal('unavailable', 'not_copied_yet', notCopiedYet);
      response.json({ status: 'ready' });
    })
    .get('/metrics', async (request, response) => {
      const { role } = await authenticate(request);
      if (role !== 'admin') throw new Refusal('forbidden', 'role_too_low', roleTooLow.admin);
      response.type('text/plain; version=0.0.4').send(await metrics());
    });
}
