/** `handover demo`: the whole product against a made-up company, in a folder that is thrown away. */
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../domain/clock.js';
import { issueLoginLink, LINK_LIFETIME_MINUTES } from '../../operations/access/loginLink.js';
import { Teardown } from '../../runtime/storage.js';
import { interrupted } from '../interrupt.js';
import { setUpCompany } from './company.js';
import { leaveWorkForVisitors, playPastDays } from './history.js';
import { startInstallation, type Demo } from './installation.js';
import { checkInvariants, type Violation } from './invariants.js';
import { heading, say } from './narration.js';
import { tellStory } from './story.js';

/** The shell's status for a command that Ctrl-C cut short. */
const INTERRUPTED = 130;
const SETTLING_TRIES = 20;

/** Returns the exit status. */
export async function runDemo({ once = false }): Promise<number> {
  const stopping = new AbortController();
  const stopRequested = interrupted().then(() => {
    say('\nStopping…');
    stopping.abort();
  });
  const teardown = new Teardown();
  try {
    say('Handover demo. WeCom is simulated, and the company and its people are made up.');
    const demo = await startInstallation(teardown, stopping.signal);
    const held = await Promise.race([play(demo), demo.handover.failure]);
    if (once) return held ? 0 : 1;
    await leaveWorkForVisitors(demo);
    await showAddresses(demo);
    await Promise.race([stopRequested, demo.handover.failure]);
    return 0;
  } catch (error) {
    if (stopping.signal.aborted) return INTERRUPTED;
    throw error;
  } finally {
    await teardown.run();
  }
}

async function play(demo: Demo): Promise<boolean> {
  await setUpCompany(demo);
  await playPastDays(demo);
  await tellStory(demo);

  heading("The invariants, checked against WeCom's side too");
  const violations = await settledViolations(demo);
  for (const { rule, subjects } of violations) say(`  BROKEN: ${rule} (${subjects.length}: ${subjects[0]}…)`);
  if (violations.length > 0) return false;
  say('  All invariants hold: nobody lost, moved twice or greeted as a stranger, and no cap exceeded.');
  return true;
}

/** The last events may still be on their way. */
async function settledViolations({ handover, sim, logFile, signal }: Demo): Promise<Violation[]> {
  const { services, temporal } = handover;
  for (let tries = 1; ; tries++) {
    const log = await readFile(logFile, 'utf8');
    const violations = await checkInvariants({ db: services.db, sim, temporal, log });
    if (violations.length === 0 || tries === SETTLING_TRIES) return violations;
    await sleep(SECOND, null, { signal });
  }
}

async function showAddresses({ handover, url, uiUrl, adminKey, cast, logFile }: Demo): Promise<void> {
  const link = await issueLoginLink(handover.services, url, cast.chief.userid);
  heading('Your turn');
  say(`  Console          ${link}
                   This link signs in an admin, once, within ${LINK_LIFETIME_MINUTES} minutes.
                   At ${url} you can sign in as anyone.
  API              ${url}/openapi.json, with the key ${adminKey}
                   curl ${url}/v1/batches -H 'Authorization: Bearer ${adminKey}'
  Temporal Web UI  ${uiUrl}
  Log              ${logFile}

Press Ctrl-C to stop. Nothing is kept.`);
}
