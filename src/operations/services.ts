import type { Logger } from 'pino';
import type { Clock } from '../domain/clock.js';
import type { Database } from '../store/database.js';
import type { WeComApi } from '../wecom/api.js';

/** What every operation is given. */
export interface Services {
  db: Database;
  wecom: WeComApi;
  clock: Clock;
  log: Logger;
  /** No WeCom call takes longer than this, its wait for a turn and a token included. */
  wecomTimeoutMs: number;
  /** Where people open the console, for links in notices. */
  publicUrl: string;
}
