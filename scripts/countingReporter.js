// Mocha's usual report, plus "PASSED FAILED SKIPPED" in the file that the option `counts` names.
import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      const { passes, failures, pending } = runner.stats;
      writeFileSync(options.reporterOption.counts, `${passes} ${failures} ${pending}\n`);
    });
  }
}
