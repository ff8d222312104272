import type { Department, Member } from './member.js';
import { useridKey } from './wecomRules.js';

/** Who answers for a member: the one set here, else WeCom's direct leader, else the nearest department's leader. */
export function supervisorOf(member: Member, members: Member[], departments: Department[]): Member | null {
  const others = members.filter((other) => other.id !== member.id && other.status === 'active');
  const directLeader = useridKey(member.directLeader ?? '');
  const chosen =
    others.find((other) => other.id === member.supervisorId) ??
    others.find((other) => useridKey(other.userid) === directLeader);
  if (chosen) return chosen;

  const parents = new Map(departments.map(({ id, parentId }) => [id, parentId]));
  // A set visits what is added during the walk, and a cycle adds nothing.
  const upwards = new Set(member.departments.slice(0, 1));
  for (const department of upwards) {
    const leader = others.find((other) => other.leads.includes(department));
    if (leader) return leader;
    upwards.add(parents.get(department) ?? department);
  }
  return null;
}
