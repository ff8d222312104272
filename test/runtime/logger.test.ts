import assert from 'node:assert/strict';
import { createLogger } from '../../src/runtime/logger.js';

describe('logger', () => {
  it("keeps ids, and drops the row that a database's error quotes", () => {
    const lines = [];
    const log = createLogger('info', { write: (line) => lines.push(JSON.parse(line)) });
    const err = Object.assign(new Error('violates a check'), { code: '23514', detail: 'Failing row (王芳)' });
    log.debug('below the level');
    log.child({ batch: 7 }).error({ err }, 'failed');
    assert.deepEqual(
      lines.map(({ level, batch, err }) => [level, batch, err.code]),
      [['error', 7, '23514']],
    );
    assert.doesNotMatch(JSON.stringify(lines), /王芳/);
  });
});
