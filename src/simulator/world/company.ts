import { z } from 'zod';
import type { Random } from '../random.js';
import { DAY, toSeconds } from '../time.js';
import type { Notes, Profile } from './customers.js';
import { ROOT_DEPARTMENT, type Member } from './directory.js';
import { firmName, groupName, personName } from './names.js';
import type { World } from './world.js';

export const companySize = z.strictObject({
  /** With the general manager and the departments' leaders, who have no customers. */
  members: z.int().min(3).max(10_000).default(30),
  relations: z.int().min(0).max(2_000_000).default(3000),
  groups: z.int().min(0).max(100_000).default(60),
});

const REGIONS = ['华东', '华北', '华南', '西南', '华中'];
const INDUSTRIES = ['制造', '零售', '教育', '医疗', '金融', '互联网'];
const TIERS = ['VIP', '重点', '普通', '普通', '普通'];
const CHANNELS = ['website', 'expo', 'livestream', 'referral'];
const DESCRIPTIONS = ['关注交付周期', '已试用，等待报价', '每季度复购', '习惯下午沟通', '续约前需要回访'];
const TEAM_SIZE = 10;
const SHARED_RATE = 0.036;

interface Team {
  region: string;
  sellers: Member[];
  notes: Notes[];
  firms: Profile[];
}

/** Fills an empty corp with a made-up company of exactly this size. */
export function generateCompany(world: World, random: Random, size: z.infer<typeof companySize>): void {
  const teams = hireTeams(world, random, size.members);
  for (const team of teams) {
    team.notes = Array.from({ length: 200 }, () => randomNotes(world, random, team.region));
    const firms = Math.ceil(size.relations / teams.length / 10);
    team.firms = Array.from({ length: firms }, () => ({ corpName: firmName(random) }));
  }
  addRelations(world, random, teams, size.relations);
  for (let made = 0; made < size.groups; made++) {
    const { sellers } = random.pick(teams);
    const owner = random.pick(sellers);
    const book = world.customers.of(owner);
    const customers = Array.from(
      { length: Math.min(book.length, 2 + random.below(6)) },
      () => random.pick(book).customer,
    );
    world.groups.add(groupName(random), owner, [random.pick(sellers)], [...new Set(customers)]);
  }
}

function hireTeams({ directory }: World, random: Random, headcount: number): Team[] {
  const hire = (position: string, department: number, leader: Member | null, leads: boolean): Member => {
    const { name, pinyin } = personName(random);
    const busyness = 5 + random.below(40);
    return directory.add({
      userid: directory.find(pinyin) ? `${pinyin}${directory.everyone.length}` : pinyin,
      name,
      position,
      departments: [department],
      leads: leads ? [department] : [],
      directLeader: leader?.userid ?? null,
      chats: Array.from({ length: 7 }, () => (leads ? 0 : busyness + random.below(10))),
    });
  };

  const chief = hire('总经理', ROOT_DEPARTMENT, null, true);
  chief.serving = false;
  const sales = directory.addDepartment('销售中心', ROOT_DEPARTMENT);
  const count = Math.ceil((headcount - 1) / TEAM_SIZE);
  const regions = REGIONS.slice(0, count).map((name) => ({
    name,
    id: directory.addDepartment(`${name}大区`, sales),
  }));
  return regions.flatMap((region, place) => {
    const numbers = Array.from({ length: count }, (_, index) => index).filter(
      (index) => index % regions.length === place,
    );
    return numbers.map((number, nth) => {
      const department = directory.addDepartment(`${region.name}销售${nth + 1}部`, region.id);
      const leader = hire('销售主管', department, chief, true);
      const size = Math.floor((headcount - 1 + number) / count);
      const sellers = Array.from({ length: size - 1 }, () => hire('客户经理', department, leader, false));
      return { region: region.name, sellers, notes: [], firms: [] };
    });
  });
}

function randomNotes({ customers }: World, random: Random, region: string): Notes {
  const labels = [
    `地区/${random.chance(0.85) ? region : random.pick(REGIONS)}`,
    `行业/${random.pick(INDUSTRIES)}`,
    `等级/${random.pick(TIERS)}`,
  ];
  const addWay = random.pick([1, 1, 1, 2, 3, 4, 16]);
  return {
    addWay,
    tags: labels.map((label) => customers.tag(label)),
    state: addWay === 1 ? random.pick(CHANNELS) : undefined,
    description: random.chance(0.3) ? random.pick(DESCRIPTIONS) : undefined,
  };
}

function addRelations({ customers, now }: World, random: Random, teams: Team[], total: number): void {
  const individual: Profile = {};
  const today = toSeconds(now());
  let made = 0;
  while (made < total) {
    const { sellers, notes, firms } = random.pick(teams);
    const customer = customers.create(random.chance(0.3) ? random.pick(firms) : individual);
    const followers = new Set([random.pick(sellers)]);
    if (total - made > 1 && random.chance(SHARED_RATE)) followers.add(random.pick(sellers));
    const shared = random.pick(notes);
    for (const member of followers) {
      customers.link(member, customer, shared, today - toSeconds(DAY + random.below(700 * DAY)));
    }
    made += followers.size;
  }
}
