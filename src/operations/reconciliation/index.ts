import { checkReconciliationSubjects } from './checks.js';
import { readReconciliationLists } from './lists.js';
import { planReconciliation } from './plan.js';
import { beginReconciliation, failReconciliation, finishReconciliation } from './runs.js';

export { runningReconciliationIds } from '../../store/corp/reconciliations.js';
export { ensureFirstCopy, startReconciliation } from './runs.js';

/** What the workflow `reconciliation` calls. */
export const reconciliationSteps = {
  beginReconciliation,
  planReconciliation,
  readReconciliationLists,
  checkReconciliationSubjects,
  finishReconciliation,
  failReconciliation,
};
