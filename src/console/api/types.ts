/** Short names for the API's schemas. `npm run build` generates openapi.d.ts. */
import type { components } from './openapi.js';

export type Schemas = components['schemas'];

export type Batch = Schemas['Batch'];
export type BatchDetail = Schemas['BatchDetail'];
export type Customer = Schemas['Customer'];
export type Me = Schemas['Me'];
export type Member = Schemas['Member'];
export type Overview = Schemas['Overview'];
export type Policy = Schemas['Policy'];
export type Preview = Schemas['Preview'];
export type Problem = Schemas['Problem'];
export type Review = Schemas['Review'];
export type State = Schemas['State'];
export type Status = Schemas['Status'];
export type Transfer = Schemas['Transfer'];
export type WaitingFor = Schemas['WaitingFor'];

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}
