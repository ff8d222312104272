import { isIP } from 'node:net';
import { resolve } from 'node:path';
import type { LevelWithSilent } from 'pino';
import { z } from 'zod';
import { durationMs } from '../domain/policy.js';
import { type Environment, matching, readSettings, type Setting, type Values, word } from './settings.js';
import { TEMPORAL_SETTINGS, type TemporalConfig, temporalConfig } from './temporalSettings.js';

export { ConfigError } from './settings.js';

/** All that a command needs if it does not talk to WeCom. */
export interface StorageConfig {
  /** Absolute. */
  dataDir: string;
  /** Unset: run the embedded server. */
  databaseUrl?: string;
  temporal: TemporalConfig;
  temporalUiUrl?: string;
  host: string;
  port: number;
  publicUrl?: string;
  logLevel: LevelWithSilent;
}

export interface CallbackKeys {
  token: string;
  aesKey: string;
}

export interface Config extends StorageConfig {
  wecom: {
    corpId: string;
    agentId: number;
    secret: string;
    apiUrl: string;
    timeoutMs: number;
    throttledForMs: number;
  };
  callbacks: { app: CallbackKeys; contacts?: CallbackKeys };
  adminKey?: string;
  /** Addresses and subnets, or a number of hops. Unset: `X-Forwarded-For` is ignored. */
  trustedProxies?: string[] | number;
  /** Where a process with only a worker answers monitors. Unset: nowhere. */
  workerPort?: number;
}

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
const LONGEST_TIMEOUT = '5m';

const wholeNumber = (least: number, most: number) => {
  const complaint = `must be a whole number from ${least} to ${most}`;
  return matching(/^\d+$/, complaint)
    .transform(Number)
    .refine((value) => value >= least && value <= most, complaint);
};

const webAddress = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' })
  .transform((text) => new URL(text))
  .refine((url) => url.href === url.origin + url.pathname, 'must have no password, query or fragment');
const baseUrl = webAddress.transform((url) => url.href.replace(/\/+$/, ''));
const origin = webAddress
  .refine((url) => url.pathname === '/', 'must be an origin, without /cgi-bin or any other path')
  .transform((url) => url.origin);

// `pg` also takes a URL without a host, for a Unix socket, which `URL` refuses.
const databaseUrl = matching(/^postgres(ql)?:\/\//, 'must be a postgresql:// address').refine(
  (text) => URL.canParse(text.replace('@/', '@localhost/')),
  'must be a well-formed address, with the special characters of its password percent-encoded',
);

const host = z
  .string()
  .refine(
    (text) => isIP(text) !== 0 || z.regexes.hostname.test(text),
    'must be an IP address or a host name',
  );

const timeout = matching(/^\d+(\.\d+)?(ms|s|m)$/, 'must be a duration such as 500ms or 10s')
  .transform((text) => Math.round(durationMs(text)))
  .refine((ms) => ms >= 1 && ms <= durationMs(LONGEST_TIMEOUT), `must be from 1ms to ${LONGEST_TIMEOUT}`);

const proxy = z.union([
  z.enum(['loopback', 'linklocal', 'uniquelocal']),
  z.ipv4(),
  z.ipv6(),
  z.cidrv4(),
  z.cidrv6(),
]);
// A subnet of everything would let any client name its own address.
const isProxy = (text: string) => proxy.safeParse(text).success && !text.endsWith('/0');
const trustedProxies = z
  .string()
  .transform((text) => (/^[1-9]$/.test(text) ? Number(text) : text.split(',').map((each) => each.trim())))
  .refine(
    (value) => typeof value === 'number' || value.every(isProxy),
    'must be a number of proxies from 1 to 9, or their addresses and subnets, separated by commas',
  );

const token = matching(/^[a-z\d]{1,32}$/i, "must be the callback's Token: up to 32 letters or digits");
// WeCom makes keys of letters and digits, but any base64 decodes.
const aesKey = matching(/^[a-z\d+/]{43}$/i, "must be the callback's EncodingAESKey: 43 letters or digits");
const TOKEN_EXAMPLE = 'Zt4hQ8mWc2';
const AES_KEY_EXAMPLE = 'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG';

const STORAGE_SETTINGS = {
  HANDOVER_DATA_DIR: { schema: z.string().default('.handover'), example: '/var/lib/handover' },
  DATABASE_URL: {
    schema: databaseUrl.optional(),
    example: 'postgresql://handover:PASSWORD@localhost/handover',
  },
  ...TEMPORAL_SETTINGS,
  TEMPORAL_UI_URL: { schema: baseUrl.optional(), example: 'http://localhost:8233' },
  HOST: { schema: host.default('127.0.0.1'), example: '0.0.0.0' },
  PORT: { schema: wholeNumber(0, 65_535).default(3000), example: '3000' },
  HANDOVER_PUBLIC_URL: { schema: baseUrl.optional(), example: 'https://handover.example.com' },
  LOG_LEVEL: {
    schema: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).default('info'),
    example: 'info',
  },
} satisfies Record<string, Setting>;

export const SETTINGS = {
  WECOM_CORP_ID: { schema: word, example: 'ww1234567890abcdef' },
  WECOM_AGENT_ID: { schema: wholeNumber(1, 2 ** 31 - 1), example: '1000002' },
  WECOM_SECRET: { schema: word, example: "<the self-built app's Secret>" },
  WECOM_API_URL: {
    schema: origin.default('https://qyapi.weixin.qq.com'),
    example: 'https://qyapi.weixin.qq.com',
  },
  WECOM_TIMEOUT: { schema: timeout.prefault('10s'), example: '10s' },
  WECOM_THROTTLE_WAIT: { schema: timeout.prefault('1m'), example: '1m' },
  WECOM_APP_TOKEN: { schema: token, example: TOKEN_EXAMPLE },
  WECOM_APP_AES_KEY: { schema: aesKey, example: AES_KEY_EXAMPLE },
  WECOM_CONTACTS_TOKEN: {
    schema: token.optional(),
    example: TOKEN_EXAMPLE,
    needs: [['WECOM_CONTACTS_AES_KEY']],
  },
  WECOM_CONTACTS_AES_KEY: {
    schema: aesKey.optional(),
    example: AES_KEY_EXAMPLE,
    needs: [['WECOM_CONTACTS_TOKEN']],
  },
  HANDOVER_ADMIN_KEY: {
    schema: word.min(8, 'must have at least 8 characters').optional(),
    example: '$(openssl rand -hex 24)',
  },
  HANDOVER_TRUSTED_PROXIES: { schema: trustedProxies.optional(), example: 'loopback,10.0.0.0/8' },
  HANDOVER_WORKER_PORT: { schema: wholeNumber(1, 65_535).optional(), example: '3001' },
  ...STORAGE_SETTINGS,
} satisfies Record<string, Setting>;

function storageConfig(values: Values<typeof STORAGE_SETTINGS>): StorageConfig {
  return {
    dataDir: resolve(values.HANDOVER_DATA_DIR),
    databaseUrl: values.DATABASE_URL,
    temporal: temporalConfig(values),
    temporalUiUrl: values.TEMPORAL_UI_URL,
    host: values.HOST,
    port: values.PORT,
    publicUrl: values.HANDOVER_PUBLIC_URL,
    logLevel: values.LOG_LEVEL,
  };
}

export function readStorageConfig(env: Environment): StorageConfig {
  return storageConfig(readSettings(STORAGE_SETTINGS, env));
}

export function readConfig(env: Environment): Config {
  const values = readSettings(SETTINGS, env);
  const { WECOM_CONTACTS_TOKEN: token, WECOM_CONTACTS_AES_KEY: aesKey } = values;
  return {
    ...storageConfig(values),
    wecom: {
      corpId: values.WECOM_CORP_ID,
      agentId: values.WECOM_AGENT_ID,
      secret: values.WECOM_SECRET,
      apiUrl: values.WECOM_API_URL,
      timeoutMs: values.WECOM_TIMEOUT,
      throttledForMs: values.WECOM_THROTTLE_WAIT,
    },
    callbacks: {
      app: { token: values.WECOM_APP_TOKEN, aesKey: values.WECOM_APP_AES_KEY },
      contacts: token && aesKey ? { token, aesKey } : undefined,
    },
    adminKey: values.HANDOVER_ADMIN_KEY,
    trustedProxies: values.HANDOVER_TRUSTED_PROXIES,
    workerPort: values.HANDOVER_WORKER_PORT,
  };
}
