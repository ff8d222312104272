// Mocha's usual report, plus a file that the option `counts` names: "PASSED FAILED SKIPPED", then each failure in brief.
import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      const { passes, failures, pending } = runner.stats;
      const causes = this.failures.flatMap((test) => [
        `FAILED: ${test.fullTitle()}`,
        ...String(test.err?.message).slice(0, 1500).split('\n', 12),
      ]);
      writeFileSync(
        options.reporterOption.counts,
        [`${passes} ${failures} ${pending}`, ...causes, ''].join('\n'),
      );
    });
  }
}
