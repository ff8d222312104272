// Gets the servers' programs before the tests start, so that no test's time limit covers a download.
import { findPostgres } from '../src/runtime/embedded/postgresProgram.js';
import { findTemporal } from '../src/runtime/embedded/temporalProgram.js';

console.log(`PostgreSQL: ${(await findPostgres(console.log)) ?? 'none, so PGlite stands in'}`);
console.log(`Temporal: ${await findTemporal(console.log)}`);
