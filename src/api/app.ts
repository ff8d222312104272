import express, { type Express, type Router } from 'express';
import helmet from 'helmet';
import { Refusal } from '../domain/refusal.js';
import { noSuchRoute } from '../messages/api.js';
import type { Services } from '../operations/services.js';
import { callbackRouter } from './callbacks.js';
import { openApiDocument } from './openapi.js';
import { answerWithProblem } from './problems.js';
import type { Route, RouteConfig } from './route.js';
import { healthRouter } from './routes/health.js';
import { ROUTES } from './routes/index.js';
import { serveRoutes, type RouteContext } from './serveRoutes.js';

export type ApiConfig = RouteConfig;

export interface AppOptions {
  services: Services;
  config: ApiConfig;
  /** Signing in, and telling who sent a request. */
  access: { router: Router; authenticate: RouteContext['authenticate'] };
  /** In Prometheus's text format. */
  metrics: () => Promise<string>;
  /** Whose `X-Forwarded-For` is believed: addresses and subnets, or a number of hops. */
  trustedProxies?: string[] | number;
  /** Served and guarded like the API's own, but not in its document: the demo's controls. */
  extraRoutes?: Route[];
  /** Mounted last, and never asked about `/v1`: the console's files. */
  extra?: Router[];
}

const securityHeaders = helmet({
  contentSecurityPolicy: {
    directives: {
      // Ant Design writes its styles into the page as it runs.
      styleSrc: ["'self'", "'unsafe-inline'"],
      fontSrc: ["'self'", 'data:'],
      // Inside a company the console is often served over plain HTTP.
      upgradeInsecureRequests: null,
    },
  },
  // With no referrer at all, a browser sends `Origin: null` with our own forms.
  referrerPolicy: { policy: 'same-origin' },
  strictTransportSecurity: { includeSubDomains: false },
});

export function refuseUnknownRoute(): never {
  throw new Refusal('not_found', 'no_such_route', noSuchRoute);
}

export function createApp(options: AppOptions): Express {
  const { services, config, access, metrics, extraRoutes = [], extra = [] } = options;
  const context = { services, config, authenticate: access.authenticate };
  let document: object | undefined;
  const app = express()
    .disable('etag')
    .set('trust proxy', options.trustedProxies ?? false);
  app.use(securityHeaders, callbackRouter(services, config));
  app.get('/openapi.json', (_request, response) => {
    response.json((document ??= openApiDocument(ROUTES)));
  });
  app.use(access.router, healthRouter(context, metrics), serveRoutes([...ROUTES, ...extraRoutes], context));
  app.use(['/v1', '/callbacks'], refuseUnknownRoute);
  app.use(...extra, refuseUnknownRoute);
  app.use(answerWithProblem(services.log));
  return app;
}
