import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import getPort from 'get-port';
import { z } from 'zod';
import type { Progress } from './conda.js';
import { LOOPBACK, useServer } from './sharedServer.js';
import { findTemporal } from './temporalProgram.js';

const USUAL_UI_PORT = 8233;
/** The server's default is one day, too short to look into last week's batch. */
const RETENTION = proto.google.protobuf.Duration.fromObject({ seconds: 30 * 24 * 60 * 60 });

/** It shares the machine. On two cores, keeping it to one saves about a sixth of its work. */
const GOMAXPROCS = String(Math.ceil(availableParallelism() / 2));

export interface EmbeddedTemporal {
  /** `host:port`. The namespace is `default`. */
  address: string;
  uiUrl: string;
  stop: () => Promise<void>;
}

export interface TemporalOptions {
  dataDir: string;
  log?: Progress;
  /** Taken if it is free; 0 for any. */
  uiPort?: number;
}

async function setRetention(address: string): Promise<void> {
  const connection = Connection.lazy({ address, interceptors: [] });
  try {
    await connection.withDeadline(Date.now() + 10_000, () =>
      connection.workflowService.updateNamespace({
        namespace: 'default',
        config: { workflowExecutionRetentionTtl: RETENTION },
      }),
    );
  } finally {
    await connection.close();
  }
}

/** Starts the Temporal server of a data folder, or joins it if it runs. */
export function startTemporal(options: TemporalOptions): Promise<EmbeddedTemporal> {
  const folder = resolve(options.dataDir, 'temporal');
  return useServer({
    name: 'Temporal',
    folder,
    address: z.object({ address: z.string(), uiUrl: z.string() }),
    async plan(previous) {
      const program = await findTemporal(options.log);
      const port = await getPort({
        host: LOOPBACK,
        port: previous && Number(previous.address.split(':')[1]),
      });
      const uiPort = await getPort({ host: LOOPBACK, port: options.uiPort ?? USUAL_UI_PORT });
      const args = [
        'server',
        'start-dev',
        `--ip=${LOOPBACK}`,
        `--port=${port}`,
        `--ui-port=${uiPort}`,
        `--db-filename=${join(folder, 'temporal.db')}`,
        // Together these make the server two to three times faster.
        '--sqlite-pragma=journal_mode=WAL',
        '--sqlite-pragma=synchronous=NORMAL',
        // With SQLite's 2 MB of cache and 4 MB of log, a large batch reads and writes the same pages over and over.
        // The flush of a still longer log would stall PostgreSQL's commits, and so the callbacks.
        '--sqlite-pragma=cache_size=-65536',
        '--sqlite-pragma=wal_autocheckpoint=3000',
        '--sqlite-pragma=temp_store=MEMORY',
        // One machine needs no partitions, between which tasks would only be forwarded.
        '--dynamic-config-value=matching.numTaskqueueReadPartitions=1',
        '--dynamic-config-value=matching.numTaskqueueWritePartitions=1',
        '--log-level=error',
      ];
      // Of our environment it gets no secret, and no TEMPORAL_ variable that is meant for clients.
      const env = { PATH: process.env.PATH, HOME: folder, TEMPORAL_VERSION_CHECK_DISABLED: '1', GOMAXPROCS };
      return {
        command: { program, args, env },
        address: { address: `${LOOPBACK}:${port}`, uiUrl: `http://${LOOPBACK}:${uiPort}` },
      };
    },
    probe: ({ address }) => setRetention(address),
  });
}
