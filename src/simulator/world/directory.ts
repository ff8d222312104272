import { SimulatorError } from '../errors.js';

export const STATUS_CODES = { active: 1, disabled: 2, not_activated: 4, quit: 5 } as const;
export const ROOT_DEPARTMENT = 1;

export interface Department {
  id: number;
  name: string;
  parentId: number;
}

/** One spell of employment: someone rehired is a new member under the old userid. */
export interface Member {
  userid: string;
  name: string;
  position: string;
  departments: number[];
  leads: number[];
  directLeader: string | null;
  status: keyof typeof STATUS_CODES;
  /** Within the 客户联系 scope. */
  serving: boolean;
  /** Outside the app's visibility range. */
  hidden: boolean;
  verified: boolean;
  ceiling: number;
  /** 1:1 chats a day, yesterday first, repeated further back. */
  chats: number[];
  resignedAt: number | null;
}

export type NewMember = Pick<Member, 'userid' | 'name'> & Partial<Member>;

export const sameUserid = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export class Directory {
  readonly departments = new Map<number, Department>([
    [ROOT_DEPARTMENT, { id: ROOT_DEPARTMENT, name: '星澜科技（虚构）', parentId: 0 }],
  ]);
  /** Past and present, in order of joining. */
  readonly everyone: Member[] = [];
  readonly #current = new Map<string, Member>();

  addDepartment(name: string, parentId: number): number {
    this.requireDepartments([parentId]);
    const id = this.departments.size + 1;
    this.departments.set(id, { id, name, parentId });
    return id;
  }

  requireDepartments(ids: number[]): void {
    const unknown = ids.find((id) => !this.departments.has(id));
    if (unknown !== undefined) throw new SimulatorError(`There is no department ${unknown}`);
  }

  isWithin(id: number, ancestor: number): boolean {
    const department = this.departments.get(id);
    return department !== undefined && (id === ancestor || this.isWithin(department.parentId, ancestor));
  }

  add(fields: NewMember): Member {
    const member: Member = {
      position: '客户经理',
      departments: [ROOT_DEPARTMENT],
      leads: [],
      directLeader: null,
      status: 'active',
      serving: true,
      hidden: false,
      verified: true,
      ceiling: 20_000,
      chats: [0],
      resignedAt: null,
      ...fields,
    };
    this.#requireFree(member.userid);
    this.requireDepartments([...member.departments, ...member.leads]);
    this.#current.set(member.userid.toLowerCase(), member);
    this.everyone.push(member);
    return member;
  }

  remove(member: Member): void {
    this.#current.delete(member.userid.toLowerCase());
  }

  rename(member: Member, userid: string): void {
    this.#requireFree(userid);
    for (const report of this.everyone) {
      if (sameUserid(report.directLeader ?? '', member.userid)) report.directLeader = userid;
    }
    this.remove(member);
    member.userid = userid;
    this.#current.set(userid.toLowerCase(), member);
  }

  find(userid: string): Member | undefined {
    return this.#current.get(userid.toLowerCase());
  }

  findVisible(userid: string): Member | undefined {
    const member = this.find(userid);
    return member?.hidden ? undefined : member;
  }

  require(userid: string): Member {
    const member = this.find(userid);
    if (!member) throw new SimulatorError(`There is no member ${userid} in the directory`);
    return member;
  }

  current(): Member[] {
    return [...this.#current.values()];
  }

  visible(): Member[] {
    return this.current().filter((member) => !member.hidden);
  }

  isCurrent(member: Member): boolean {
    return this.find(member.userid) === member;
  }

  spellsOf(userid: string): Member[] {
    return this.everyone.filter((member) => sameUserid(member.userid, userid));
  }

  #requireFree(userid: string): void {
    if (this.find(userid)) throw new SimulatorError(`The userid ${userid} is taken`);
  }
}
