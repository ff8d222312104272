#!/usr/bin/env node
/** The command line. Each command loads its own code, so that `--help` answers at once. */
import { Argument, Command, Option } from 'commander';
import { explainFailure } from './failure.js';

const withDatabase = async (...use: Parameters<typeof import('./withDatabase.js').withDatabase>) =>
  (await import('./withDatabase.js')).withDatabase(...use);

const program = new Command('handover')
  .description('Automatic customer inheritance and assignment for WeCom (企业微信).')
  .showHelpAfterError();

program
  .command('serve')
  .description('run the API, the console and the worker, set up by environment variables')
  .addOption(
    new Option('--role <role>', 'which part to run').choices(['all', 'api', 'worker']).default('all'),
  )
  .action(async ({ role }: { role: 'all' | 'api' | 'worker' }) => (await import('./serve.js')).serve(role));

program
  .command('import')
  .description("import members' or customers' attributes from a CSV or XLSX file")
  .addArgument(new Argument('<kind>').choices(['members', 'customers']))
  .argument('<file>')
  .option('--dry-run', 'check the file and change nothing')
  .action((kind: 'members' | 'customers', file: string, options: { dryRun?: boolean }) =>
    withDatabase(async (db) => {
      process.exitCode = await (await import('./import.js')).runImport(db, kind, file, options);
    }),
  );

program
  .command('login')
  .description('print a one-time link that signs in to the console as an admin')
  .argument('[userid]', 'also make this member an admin')
  .action((userid?: string) =>
    withDatabase(async (db, publicUrl) =>
      (await import('./login.js')).printLoginLink(db, publicUrl, { userid }),
    ),
  );

const keys = program.command('keys').description('list, create and revoke API keys');
keys
  .command('list', { isDefault: true })
  .description('list the keys')
  .action(() => withDatabase(async (db) => (await import('./keys.js')).listKeys(db)));
keys
  .command('create')
  .description('make a key and show it once')
  .argument('<name>')
  .option('--read-only', 'the key may read and preview, and change nothing')
  .action((name: string, options: { readOnly?: boolean }) =>
    withDatabase(async (db) => (await import('./keys.js')).createKey(db, name, options)),
  );
keys
  .command('revoke')
  .description('revoke a key')
  .argument('<name>')
  .action((name: string) => withDatabase(async (db) => (await import('./keys.js')).revokeKey(db, name)));

await program.parseAsync().catch((error: unknown) => {
  console.error(explainFailure(error));
  process.exit(1);
});
