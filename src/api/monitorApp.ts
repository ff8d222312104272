import express, { type Express } from 'express';
import { refuseUnknownRoute, type AppOptions } from './app.js';
import { answerWithProblem } from './problems.js';
import { healthRouter } from './routes/health.js';

/** All that a process with only a worker serves: `/healthz`, `/readyz` and `/metrics`. */
export const createMonitorApp = ({ services, config, access, metrics }: AppOptions): Express =>
  express()
    .disable('x-powered-by')
    .use(healthRouter({ services, config, authenticate: access.authenticate }, metrics), refuseUnknownRoute)
    .use(answerWithProblem(services.log));
