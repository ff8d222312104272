import type { Route } from '../route.js';
import { arrivalRoutes } from './arrival.js';
import { auditRoutes } from './audit.js';
import { batchRoutes } from './batches.js';
import { batchExportRoute } from './batchExport.js';
import { customerRoutes } from './customers.js';
import { eventRoutes } from './events.js';
import { feedRoutes } from './feed.js';
import { groupRoutes } from './groups.js';
import { handoverRoutes } from './handovers.js';
import { importRoutes } from './imports.js';
import { keyRoutes } from './keys.js';
import { memberRoutes } from './members.js';
import { overviewRoutes } from './overview.js';
import { policyRoutes } from './policy.js';
import { poolRoutes } from './pool.js';
import { previewRoutes } from './previews.js';
import { reconciliationRoutes } from './reconciliations.js';
import { reviewRoutes } from './reviews.js';
import { statusRoutes } from './status.js';
import { transferRoutes } from './transfers.js';
import { webhookRoutes } from './webhooks.js';

/** Every route under `/v1`. */
export const ROUTES: Route[] = [
  ...statusRoutes,
  ...overviewRoutes,
  ...eventRoutes,
  ...policyRoutes,
  ...memberRoutes,
  ...customerRoutes,
  ...arrivalRoutes,
  ...groupRoutes,
  ...importRoutes,
  ...previewRoutes,
  ...handoverRoutes,
  ...batchRoutes,
  batchExportRoute,
  ...transferRoutes,
  ...poolRoutes,
  ...reviewRoutes,
  ...reconciliationRoutes,
  ...feedRoutes,
  ...webhookRoutes,
  ...keyRoutes,
  ...auditRoutes,
];
