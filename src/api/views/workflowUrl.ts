import type { RouteConfig } from '../route.js';

/** Without a run id, the Temporal Web UI opens the latest run. */
export function workflowUrl(
  { temporalUiUrl, temporalNamespace }: RouteConfig,
  workflowId: string,
): string | null {
  if (!temporalUiUrl) return null;
  return `${temporalUiUrl}/namespaces/${encodeURIComponent(temporalNamespace)}/workflows/${encodeURIComponent(workflowId)}`;
}
