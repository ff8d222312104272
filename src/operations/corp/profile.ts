import { distinct } from '../../domain/sets.js';
import { ADD_WAY } from '../../domain/wecomRules.js';
import type { Profile } from '../../store/corp/profiles.js';
import type { WeComCustomer, WeComRelation } from '../../wecom/api.js';

/** A colleague or an admin made the relation, not the customer. */
export const wasHandedOn = ({ addWay }: WeComRelation): boolean =>
  addWay === ADD_WAY.shared || addWay === ADD_WAY.assigned;

const madeAt = ({ createdAt }: WeComRelation) => createdAt?.getTime() ?? 0;

export const oldestFirst = (relations: WeComRelation[]): WeComRelation[] =>
  relations.toSorted((a, b) => madeAt(a) - madeAt(b));

/** Folds a customer's relations into one record. The notes of `editor` come before those of the others. */
export function profileOf(
  customer: WeComCustomer,
  relations: WeComRelation[],
  editor?: WeComRelation,
): Profile {
  const byAge = oldestFirst(relations);
  const source = byAge.find((relation) => relation.addWay !== null && !wasHandedOn(relation));
  const note = (field: 'remark' | 'description' | 'remarkCorpName') =>
    editor ? editor[field] : (byAge.find((relation) => relation[field] !== null)?.[field] ?? null);
  return {
    id: customer.id,
    name: customer.name,
    unionid: customer.unionid,
    corpName: customer.corpName ?? note('remarkCorpName'),
    remark: note('remark'),
    description: note('description'),
    tagIds: distinct(byAge.flatMap(({ tagIds }) => tagIds)),
    addWay: source?.addWay ?? null,
    state: source?.state ?? null,
    addedAt: source?.createdAt ?? null,
    ...(editor && { edited: true }),
  };
}
