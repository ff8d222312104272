import { collectDefaultMetrics, Counter, Registry } from 'prom-client';
import type { CallReport } from '../wecom/options.js';

export function createMetrics() {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const calls = new Counter({
    name: 'handover_wecom_calls_total',
    help: 'Calls to WeCom by this process.',
    labelNames: ['endpoint', 'errcode'],
    registers: [registry],
  });
  return {
    countCall: ({ endpoint, errcode }: CallReport) => calls.inc({ endpoint, errcode: errcode ?? 'none' }),
    render: () => registry.metrics(),
  };
}
