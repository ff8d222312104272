import type { Context } from 'mocha';
import { chromium, type Browser } from 'playwright-core';
import which from 'which';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

/** The rules hold for addresses as well as names, and for the browser's own requests as well as a page's. */
const LOOPBACK_ONLY = [
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

/** An installed Chromium or Chrome that reaches only loopback. Without one, the test or suite is skipped. */
export async function launchBrowser(test: Context): Promise<Browser> {
  const executablePath =
    process.env.CHROME_PATH ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) {
    console.log(`Skipped ${test.test?.fullTitle()}: install Chromium or Chrome, or set CHROME_PATH.`);
    test.skip();
  }
  return chromium.launch({ executablePath, args: LOOPBACK_ONLY });
}
