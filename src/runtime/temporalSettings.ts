import { readFileSync } from 'node:fs';
import type { TLSConfig } from '@temporalio/client';
import { z } from 'zod';
import { matching, type Setting, type Values, word } from './settings.js';

/** Suits both `Connection.connect` and `NativeConnection.connect`. */
export interface TemporalConnectionOptions {
  address: string;
  apiKey?: string;
  tls?: TLSConfig | boolean;
}

export interface TemporalConfig {
  /** Unset: run the embedded server. */
  connection?: TemporalConnectionOptions;
  namespace: string;
  taskQueue: string;
}

const DEFAULT_PORT = 7233;

const address = matching(/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i, 'must be a host and port, without a scheme')
  .refine((text) => URL.canParse(`grpc://${text}`), 'must have a port up to 65535')
  .transform((text) => (/:\d+$/.test(text) ? text : `${text}:${DEFAULT_PORT}`));

const pem = z.string().includes('-----BEGIN ', 'must give PEM text');
const fileContent = z.string().transform((path, context) => {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    context.addIssue('must name a file that can be read');
    return '';
  }
});
const toBytes = (text: string) => Buffer.from(text);

type Needs = NonNullable<Setting['needs']>;
const SERVER: Needs = [['TEMPORAL_ADDRESS']];
const KEY: Needs = [...SERVER, ['TEMPORAL_TLS_CLIENT_KEY_PATH', 'TEMPORAL_TLS_CLIENT_KEY_DATA']];
const CERTIFICATE: Needs = [...SERVER, ['TEMPORAL_TLS_CLIENT_CERT_PATH', 'TEMPORAL_TLS_CLIENT_CERT_DATA']];

const pemFile = (name: string, needs: Needs) => ({
  schema: fileContent.pipe(pem).transform(toBytes).optional(),
  example: `/etc/handover/${name}`,
  needs,
});
const pemText = (name: string, needs: Needs, excludes: string) => ({
  schema: pem.transform(toBytes).optional(),
  example: `"$(cat ${name})"`,
  needs,
  excludes,
});

/** Temporal's standard variables. Its own reader, @temporalio/envconfig, would add a second copy of the SDK. */
export const TEMPORAL_SETTINGS = {
  TEMPORAL_ADDRESS: { schema: address.optional(), example: 'temporal.example.com:7233' },
  TEMPORAL_NAMESPACE: { schema: word.default('default'), example: 'handover.a1b2c', needs: SERVER },
  TEMPORAL_API_KEY: { schema: word.optional(), example: '<a key of Temporal Cloud>', needs: SERVER },
  TEMPORAL_TLS: { schema: z.stringbool('must be true or false').optional(), example: 'true', needs: SERVER },
  TEMPORAL_TLS_SERVER_NAME: { schema: word.optional(), example: 'temporal.example.com', needs: SERVER },
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: pemFile('ca.pem', SERVER),
  TEMPORAL_TLS_SERVER_CA_CERT_DATA: pemText('ca.pem', SERVER, 'TEMPORAL_TLS_SERVER_CA_CERT_PATH'),
  TEMPORAL_TLS_CLIENT_CERT_PATH: pemFile('client.pem', KEY),
  TEMPORAL_TLS_CLIENT_CERT_DATA: pemText('client.pem', KEY, 'TEMPORAL_TLS_CLIENT_CERT_PATH'),
  TEMPORAL_TLS_CLIENT_KEY_PATH: pemFile('client.key', CERTIFICATE),
  TEMPORAL_TLS_CLIENT_KEY_DATA: pemText('client.key', CERTIFICATE, 'TEMPORAL_TLS_CLIENT_KEY_PATH'),
  HANDOVER_TASK_QUEUE: {
    schema: matching(/^[\w.-]{1,100}$/, 'must be up to 100 letters, digits, dots or dashes').default(
      'handover',
    ),
    example: 'handover',
  },
} satisfies Record<string, Setting>;

type TemporalValues = Values<typeof TEMPORAL_SETTINGS>;

function tlsOf(values: TemporalValues): TLSConfig | boolean {
  if (values.TEMPORAL_TLS === false) return false;
  const crt = values.TEMPORAL_TLS_CLIENT_CERT_PATH ?? values.TEMPORAL_TLS_CLIENT_CERT_DATA;
  const key = values.TEMPORAL_TLS_CLIENT_KEY_PATH ?? values.TEMPORAL_TLS_CLIENT_KEY_DATA;
  const tls = {
    serverNameOverride: values.TEMPORAL_TLS_SERVER_NAME,
    serverRootCACertificate:
      values.TEMPORAL_TLS_SERVER_CA_CERT_PATH ?? values.TEMPORAL_TLS_SERVER_CA_CERT_DATA,
    clientCertPair: crt && key && { crt, key },
  };
  if (Object.values(tls).some(Boolean)) return tls;
  return values.TEMPORAL_TLS ?? values.TEMPORAL_API_KEY !== undefined;
}

export function temporalConfig(values: TemporalValues): TemporalConfig {
  const { TEMPORAL_ADDRESS: address, TEMPORAL_API_KEY: apiKey } = values;
  return {
    connection: address ? { address, apiKey, tls: tlsOf(values) } : undefined,
    namespace: values.TEMPORAL_NAMESPACE,
    taskQueue: values.HANDOVER_TASK_QUEUE,
  };
}
