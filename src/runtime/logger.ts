import { type DestinationStream, type LevelWithSilent, type Logger, pino } from 'pino';

export type { Logger };

/** One JSON object a line, on standard output unless told otherwise. */
export function createLogger(level: LevelWithSilent, destination?: DestinationStream): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // PostgreSQL's errors quote the offending row, which may hold a customer's name.
      redact: { paths: ['err.detail', 'err.where', 'err.client', 'err.body'], remove: true },
    },
    destination,
  );
}
