#!/usr/bin/env node
/** The command line. Each command loads its own code, so that `--help` answers at once. */
import { Argument, Command, Option } from 'commander';
import { LANGUAGES, type Language } from '../domain/text.js';
import { explainFailure } from './failure.js';

const withDatabase = async (...use: Parameters<typeof import('./withDatabase.js').withDatabase>) =>
  (await import('./withDatabase.js')).withDatabase(...use);

const program = new Command('handover')
  .description('Automatic customer inheritance and assignment for WeCom (企业微信).')
  .showHelpAfterError();

program
  .command('demo')
  .description('try everything on a made-up company; needs no settings and keeps nothing')
  .option('--once', 'exit after the story, with status 0 if the invariants held')
  .action(async (options: { once?: boolean }) => {
    process.exitCode = await (await import('./demo/index.js')).runDemo(options);
  });

program
  .command('serve')
  .description('run the API, the console and the worker, set up by environment variables')
  .addOption(
    new Option('--role <role>', 'which part to run').choices(['all', 'api', 'worker']).default('all'),
  )
  .action(async ({ role }: { role: 'all' | 'api' | 'worker' }) => (await import('./serve.js')).serve(role));

program
  .command('doctor')
  .description('check the set-up with reads alone, and say how to mend what is wrong')
  .addOption(new Option('--language <language>', 'of the report').choices(LANGUAGES).default('en'))
  .action(async (options: { language: Language }) => {
    process.exitCode = await (await import('./doctor.js')).runDoctor(options);
  });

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

program
  .command('restored')
  .description('make a database that was just restored from a backup safe to start on')
  .action(() => withDatabase(async (db) => (await import('./restored.js')).runRestored(db)));

program
  .command('simulator')
  .description('run a stand-in for WeCom with a made-up company, and print the settings that reach it')
  .option('--host <host>', 'where to listen; its control API has no key', '127.0.0.1')
  .option('--port <port>', 'the port to listen on', '4000')
  .option('--members <count>', 'members of the company', '30')
  .option('--customers <count>', 'relations between a customer and a member', '3000')
  .option('--groups <count>', 'group chats', '60')
  .option('--callback-base <url>', "Handover's address, for callbacks", 'http://127.0.0.1:3000')
  .option('--takeover-delay <duration>', 'how long a transfer takes; WeCom takes 24h', '30s')
  .action(async (options: unknown) => (await import('./simulator.js')).runSimulator(options));

await program.parseAsync().catch((error: unknown) => {
  console.error(explainFailure(error));
  process.exit(1);
});
