import { systemClock as clock } from '../domain/clock.js';
import { issueLoginLink, LINK_LIFETIME_MINUTES } from '../operations/access/loginLink.js';
import type { Database } from '../store/database.js';

/** Only the link goes to standard output. */
export async function printLoginLink(
  db: Database,
  publicUrl: string,
  { userid }: { userid?: string } = {},
): Promise<void> {
  const link = await issueLoginLink({ db, clock }, publicUrl, userid);
  if (userid !== undefined) console.error(`${userid} is now an admin.`);
  console.error(`This link signs in as an admin, once, within ${LINK_LIFETIME_MINUTES} minutes:`);
  console.log(link);
}
