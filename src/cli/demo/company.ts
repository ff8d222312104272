/** The made-up company: who plays which part, and what its admin has set up. */
import { after, DAY } from '../../domain/clock.js';
import type { Simulator } from '../../simulator/index.js';
import type { Demo } from './installation.js';
import { say } from './narration.js';

export const COMPANY_SIZE = { members: 22, relations: 4000, groups: 70 };
export const PAST_DAYS = 3;

export type Person = ReturnType<Simulator['members']>[number];

const POLICY = {
  tagGroups: { 地区: 'region', 行业: 'industry', 等级: 'tier' },
  rules: [{ name: 'VIP', when: { tier: ['VIP'] }, to: { same: ['tier'] } }],
  weights: { region: 1 },
  departures: { mode: 'automatic', hold: '0s', burstPerHour: 20 },
  pacing: { perReceiver: '0s', perGiver: '0s', window: 'always' },
};

export function departmentOf(sim: Simulator, { departments }: Person): string {
  return sim.departments().find(({ id }) => id === departments[0])?.name ?? '';
}

function present<Found>(found: Found | undefined): Found {
  if (found === undefined) throw new RangeError('The made-up company is too small for the demo');
  return found;
}

/** Before the first copy. It adds three newcomers with few customers, whose departures are quick to play. */
export function castOf(sim: Simulator) {
  const members = sim.members();
  const chief = present(members[0]);
  const teams = members
    .filter((member) => member !== chief && member.leads.length > 0)
    .map((leader) => members.filter(({ directLeader }) => directLeader === leader.userid));
  const seller = (team: number, place: number) => present(teams[team]?.[place]);

  function newcomer(userid: string, name: string, beside: Person, customers: number): Person {
    const { departments, directLeader, position } = beside;
    sim.addMember(userid, { name, departments, directLeader, position, silent: true });
    sim.addCustomers(userid, customers, { tags: [`地区/${regionOf(sim, beside)}`, '等级/普通'] });
    return present(sim.members().at(-1));
  }

  const leaver = seller(0, 2);
  sim.addGroups(leaver.userid, 3, { customers: sim.customersOf(leaver.userid).slice(0, 5), silent: true });
  const mover = seller(1, 2);
  sim.addGroups(mover.userid, 2, { customers: sim.customersOf(mover.userid).slice(0, 5), silent: true });
  return {
    chief,
    teams,
    keyAccountManagers: [seller(0, 0), seller(0, 1), seller(1, 0), seller(2, 0)],
    leaver,
    onLeave: seller(0, 3),
    mover,
    moversColleague: seller(1, 3),
    asker: seller(2, 2),
    askersColleague: seller(2, 3),
    firstPastLeaver: newcomer('luoyifan', '罗一帆', seller(2, 0), 18),
    secondPastLeaver: newcomer('hanxuemei', '韩雪梅', seller(1, 0), 24),
    intern: newcomer('tangzixuan', '唐子轩', seller(0, 0), 9),
  };
}

const regionOf = (sim: Simulator, member: Person) => departmentOf(sim, member).replace(/销售.*/, '');

const FOLLOW_UPS = [
  '已电话回访，客户对新版本有兴趣，约了下周演示。',
  '报价单已发，对方在走内部审批，月底前再跟进。',
  '客户反馈上次交付晚了两天，续约前需要主管回访。',
  '对接人换成了采购部，习惯下午沟通。',
];
const CUSTOMERS_WITH_FOLLOW_UPS = 8;

export async function setUpCompany({ api, sim, cast, clock }: Demo): Promise<void> {
  await api.until('the first copy is made', async () => (await api.get<{ ready: boolean }>('/status')).ready);
  await api.patch('/policy', POLICY);
  const [members, relations, groups] = [sim.members(), sim.allRelations(), sim.allGroups()];
  say(
    `Copied the corp: ${members.length} members, ${relations.length} customer relations, ${groups.length} groups.`,
  );

  const day = (fromToday: number) =>
    after(clock.now(), (PAST_DAYS + fromToday) * DAY)
      .toISOString()
      .slice(0, 10);
  const profiles = cast.teams.flat().map((member) =>
    api.patch(`/members/${member.userid}`, {
      regions: [regionOf(sim, member)],
      tiers: cast.keyAccountManagers.includes(member) ? ['VIP'] : [],
      leave: member === cast.onLeave ? [{ from: day(-1), to: day(9) }] : [],
    }),
  );
  const followUps = [cast.leaver, cast.mover, cast.secondPastLeaver].flatMap(({ userid }) =>
    sim
      .customersOf(userid)
      .slice(0, CUSTOMERS_WITH_FOLLOW_UPS)
      .map((customer, index) =>
        api.post(`/customers/${customer}/follow-ups`, {
          author: userid,
          text: FOLLOW_UPS[index % FOLLOW_UPS.length],
        }),
      ),
  );
  await Promise.all([...profiles, ...followUps]);
}
