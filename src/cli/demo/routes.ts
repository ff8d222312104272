/** What the console's "make someone resign" button calls. `serve` has none of it. */
import { z } from 'zod';
import { userid } from '../../api/fields.js';
import { route, type Route } from '../../api/route.js';
import { invalidField } from '../../domain/refusal.js';
import { useridKey } from '../../domain/wecomRules.js';
import { unknownMember } from '../../messages/requests.js';
import type { Simulator } from '../../simulator/index.js';
import { departmentOf } from './company.js';

const salesperson = z.object({
  userid: z.string(),
  name: z.string(),
  department: z.string(),
  customers: z.int(),
  groups: z.int(),
});

export function demoRoutes(sim: Simulator): Route[] {
  const salespeople = () =>
    sim
      .members()
      .map((member) => ({
        ...member,
        department: departmentOf(sim, member),
        groups: sim.groupsOf(member.userid).length,
      }))
      .filter(({ customers, groups }) => customers + groups > 0);

  return [
    route({
      method: 'get',
      path: '/demo/members',
      summary: 'List the members of the made-up company who have customers or groups',
      role: 'manager',
      reply: z.object({ items: z.array(salesperson) }),
      handle: () => Promise.resolve({ items: salespeople() }),
    }),
    route({
      method: 'post',
      path: '/demo/resign',
      summary: 'Remove one of them in the simulator',
      role: 'manager',
      body: z.strictObject({ userid }),
      reply: salesperson,
      handle({ body }) {
        const leaver = salespeople().find((member) => useridKey(member.userid) === useridKey(body.userid));
        if (!leaver) throw invalidField('userid', 'unknown_member', unknownMember(body.userid));
        sim.resign(leaver.userid);
        return Promise.resolve(leaver);
      },
    }),
  ];
}
