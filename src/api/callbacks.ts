import { Router } from 'express';
import { Refusal } from '../domain/refusal.js';
import { callbackNotSetUp } from '../messages/api.js';
import { CALLBACK_SOURCES, createCallbackBridge, MAX_CALLBACK_BYTES } from '../operations/events.js';
import type { Services } from '../operations/services.js';
import { readBytes } from './bodies.js';
import type { RouteConfig } from './route.js';

/** WeCom repeats a callback that is not answered with 200, so none is answered before it is committed. */
export function callbackRouter(services: Services, { corpId, callbacks }: RouteConfig): Router {
  const router = Router();
  for (const source of CALLBACK_SOURCES) {
    const address = router.route(`/callbacks/${source}`);
    const keys = callbacks[source];
    if (!keys) {
      address.all(() => {
        throw new Refusal('not_found', 'callback_not_set_up', callbackNotSetUp);
      });
      continue;
    }
    const bridge = createCallbackBridge(services, { ...keys, corpId, source });
    address.get((request, response) => {
      response.type('text').send(bridge.verifyUrl(request.query));
    });
    address.post(async (request, response) => {
      const body = await readBytes(request, response, MAX_CALLBACK_BYTES);
      await bridge.receive(request.query, body.toString());
      response.end();
    });
  }
  return router;
}
