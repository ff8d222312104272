import assert from 'node:assert/strict';
import { launchBrowser } from '../support/browser.js';
import { refusedDeparture } from '../support/operator.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';

describe('the Temporal Web UI', () => {
  it('lists what needs a person under one filter, and sends the retry', async function () {
    const browser = await launchBrowser(this);
    await inWorld({ corp: (sim) => team(sim, { customers: 3 }) }, async (world) => {
      const { batch, manual } = await refusedDeparture(world, 1);
      const page = await browser.newPage({ viewport: { width: 1500, height: 950 } });
      const query = new URLSearchParams({ query: 'HandoverState="manual"' });
      await page.goto(`${world.temporalUiUrl}/namespaces/${world.env.TEMPORAL_NAMESPACE}/workflows?${query}`);
      const links = page.getByRole('link', { name: /^departure\/leaver\// });
      await links.first().waitFor();
      assert.deepEqual(
        (await links.allInnerTexts()).map((text) => text.trim()),
        [manual[0].workflowId],
      );

      await links.first().click();
      await page.getByRole('button', { name: 'More Actions' }).click();
      await page.getByRole('menuitem', { name: 'Send a Signal' }).click();
      const dialog = page.getByRole('dialog');
      await dialog.locator('[aria-controls="signal-select-select"]').click();
      await page.getByRole('option', { name: 'retry' }).click();
      await dialog.getByRole('button', { name: 'Submit' }).click();

      await until('it is sent again', () => world.sim.transfers().length === 4);
      world.sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 3 });
    })().finally(() => browser.close());
  });
});
