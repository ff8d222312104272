import { ATTRIBUTES, type Attribute, type Policy } from './policy.js';

export interface Tag {
  id: string;
  name: string;
  group: string;
}

export type Attributes = Record<Attribute, string | null>;

/** What a person set wins; where nobody has, a tag from a group that the policy maps gives the value. */
export function effectiveAttributes(
  own: Attributes,
  tags: Tag[],
  tagGroups: Policy['tagGroups'],
): Attributes {
  const valueOf = (attribute: Attribute) =>
    own[attribute] ?? tags.find((tag) => tagGroups[tag.group] === attribute)?.name ?? null;
  return Object.fromEntries(ATTRIBUTES.map((attribute) => [attribute, valueOf(attribute)])) as Attributes;
}
