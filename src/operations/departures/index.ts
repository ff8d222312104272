import type { Services } from '../services.js';
import { accountForUnassigned } from './customers.js';
import { accountForLeaversGroups } from './groups.js';

/** Customers first: their rows carry the time of the departure, and groups follow their customers. */
export async function findDepartures(services: Services): Promise<void> {
  await accountForUnassigned(services);
  await accountForLeaversGroups(services);
}
