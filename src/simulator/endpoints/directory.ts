import { z } from 'zod';
import { Errcode, Rejection } from '../errors.js';
import { ROOT_DEPARTMENT, STATUS_CODES, type Department, type Member } from '../world/directory.js';
import type { World } from '../world/world.js';
import { endpoint, id, visibleMember } from './endpoint.js';

const departmentId = z.coerce.number().int();

const describeMember = (member: Member) => ({
  userid: member.userid,
  name: member.name,
  department: member.departments,
  main_department: member.departments[0],
  position: member.position,
  is_leader_in_dept: member.departments.map((department) => Number(member.leads.includes(department))),
  direct_leader: member.directLeader === null ? [] : [member.directLeader],
  alias: '',
  extattr: { attrs: [] },
  status: STATUS_CODES[member.status],
});

const placeInTree = (department: Department) => ({
  id: department.id,
  parentid: department.parentId,
  order: 100_000_000 - department.id,
});

function knownDepartment({ directory }: World, wanted: number): Department {
  const department = directory.departments.get(wanted);
  if (!department) throw new Rejection(Errcode.noSuchDepartment, 'invalid party id');
  return department;
}

export const membersOf = (world: World, department: number): Member[] =>
  world.directory.visible().filter((member) => member.departments.includes(department));

export const directoryEndpoints = {
  'user/get': endpoint('GET', z.object({ userid: id }), (world, { userid }) =>
    describeMember(visibleMember(world, userid)),
  ),

  'user/list': endpoint(
    'GET',
    z.object({ department_id: departmentId }),
    (world, input) => ({
      userlist: membersOf(world, knownDepartment(world, input.department_id).id).map(describeMember),
    }),
    { userlist: [] },
  ),

  'department/simplelist': endpoint(
    'GET',
    z.object({ id: departmentId.default(ROOT_DEPARTMENT) }),
    (world, input) => {
      const top = knownDepartment(world, input.id);
      const all = [...world.directory.departments.values()];
      return {
        department_id: all.filter((each) => world.directory.isWithin(each.id, top.id)).map(placeInTree),
      };
    },
    { department_id: [] },
  ),

  'department/get': endpoint('GET', z.object({ id: departmentId }), (world, input) => {
    const department = knownDepartment(world, input.id);
    const leaders = membersOf(world, department.id).filter((member) => member.leads.includes(department.id));
    return {
      department: {
        ...placeInTree(department),
        name: department.name,
        department_leader: leaders.map((leader) => leader.userid),
      },
    };
  }),
};
