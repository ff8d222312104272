import { once, setMaxListeners } from 'node:events';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import express from 'express';
import { z } from 'zod';
import { checked } from './acts/command.js';
import { customerActs } from './acts/customers.js';
import { memberActs } from './acts/members.js';
import { callbackBase, plumbingActs } from './acts/plumbing.js';
import { readers } from './acts/readers.js';
import { transferActs } from './acts/transfers.js';
import { credentials, environmentFor } from './credentials.js';
import { endpointOrAll, type EndpointName } from './endpoints/index.js';
import { Faults } from './faults.js';
import { control } from './http/control.js';
import { gateway } from './http/gateway.js';
import { signIn } from './http/signIn.js';
import { Traffic, type Hook } from './http/traffic.js';
import { Random, Stream } from './random.js';
import { applySettings, defaultSettings, settingsPatch } from './settings.js';
import { companySize, generateCompany } from './world/company.js';
import { createWorld } from './world/world.js';

export type { EndpointName } from './endpoints/index.js';
export { SimulatorError } from './errors.js';
export type { Call } from './http/traffic.js';
export { UNKNOWNS, type Unknowns } from './settings.js';

const startOptions = settingsPatch.extend({
  host: z.string().default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(0),
  seed: z.int().default(1),
  /** Without it the corp is empty but for its root department. */
  company: companySize.optional(),
  callbackBase: callbackBase.optional(),
});

export type SimulatorOptions = z.input<typeof startOptions> & { clock?: { now(): Date } };
export type Simulator = Awaited<ReturnType<typeof startSimulator>>;

/** Takeovers fall due by the injected clock, which can jump, so they are looked for and not timed. */
const TAKEOVER_CHECK_MS = 20;

/** Starts a stand-in for WeCom. docs/simulator.md is its manual. */
export async function startSimulator({ clock, ...options }: SimulatorOptions = {}) {
  const { host, port, seed, company, callbackBase: base, ...patch } = checked(startOptions, options);
  const settings = defaultSettings();
  applySettings(settings, patch);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  const world = createWorld(seed, settings, clock ? () => clock.now().getTime() : Date.now, closing.signal);
  world.callbacks.base = base ?? null;
  if (company) generateCompany(world, new Random(seed, Stream.company), company);
  const traffic = new Traffic(world);
  const faults = new Faults(new Random(seed, Stream.faults));
  const commands = {
    ...memberActs(world),
    ...customerActs(world),
    ...transferActs(world),
    ...plumbingActs(world, faults),
    ...readers(world, traffic),
  };

  const app = express()
    .disable('etag')
    .use('/cgi-bin', gateway(world, traffic, faults, closing.signal))
    .use('/simulator', control(commands))
    .use(signIn(world));
  const server = createServer({ keepAliveTimeout: 60_000 }, app).listen(port, host);
  await once(server, 'listening');
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const takeovers = setInterval(() => world.transfers.settleDue(), TAKEOVER_CHECK_MS);

  const hookAt =
    (moment: 'before' | 'after') =>
    (endpoint: EndpointName | '*', hook: Hook, { times = Infinity } = {}) =>
      traffic.addHook(moment, checked(endpointOrAll, endpoint), hook, times);

  return {
    url,
    credentials,
    env: environmentFor(url),
    ...commands,
    /** Awaits the hook between a call's arrival and its effect. Returns a function that removes it. */
    before: hookAt('before'),
    /** Awaits the hook between a call's effect and its reply. Returns a function that removes it. */
    after: hookAt('after'),
    /** Rejects if a hook threw, so that an assertion inside one is not lost. */
    async close(): Promise<void> {
      clearInterval(takeovers);
      closing.abort();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, world.callbacks.idle()]);
      const errors = traffic.hookErrors.splice(0);
      if (errors.length > 0) throw new AggregateError(errors, `A simulator hook threw: ${String(errors[0])}`);
    },
  };
}
