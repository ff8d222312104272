import { Callbacks } from '../callbacks.js';
import { Random, Stream } from '../random.js';
import type { Settings } from '../settings.js';
import { Access } from './access.js';
import type { Corp } from './corp.js';
import { Customers } from './customers.js';
import { Directory } from './directory.js';
import { Groups } from './groups.js';
import { Transfers } from './transfers.js';

export interface AppMessage {
  /** Those whom it reached. */
  to: string[];
  msgtype: 'text' | 'textcard';
  /** The request's `text` or `textcard`. */
  content: Record<string, string>;
  at: number;
}

export interface World extends Corp {
  transfers: Transfers;
  groups: Groups;
  access: Access;
  messages: AppMessage[];
  /** For the names of members and groups that are added without one. */
  naming: Random;
}

export function createWorld(
  seed: number,
  settings: Settings,
  now: () => number,
  closing: AbortSignal,
): World {
  const corp: Corp = {
    now,
    settings,
    directory: new Directory(),
    customers: new Customers(seed),
    callbacks: new Callbacks(settings, new Random(seed, Stream.callbacks), now, closing),
  };
  return {
    ...corp,
    transfers: new Transfers(corp),
    groups: new Groups(corp),
    access: new Access(corp),
    messages: [],
    naming: new Random(seed, Stream.names),
  };
}
