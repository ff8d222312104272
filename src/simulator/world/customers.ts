import { SimulatorError } from '../errors.js';
import { Random } from '../random.js';
import { sameUserid, type Member } from './directory.js';
import { personName } from './names.js';

export interface Profile {
  name?: string;
  /** Makes the customer a WeCom user of that firm. */
  corpName?: string;
  unionid?: string;
}

export interface Tag {
  id: string;
  name: string;
  group: string;
}

/** Shared between relations, so replaced and never changed. */
export type Notes = Readonly<{
  addWay: number;
  tags: readonly Tag[];
  state?: string;
  remark?: string;
  description?: string;
  remarkCorpName?: string;
}>;

export interface Relation {
  /** Rises with each relation made, which gives cursors a place that removals do not shift. */
  readonly serial: number;
  readonly member: Member;
  readonly customer: number;
  readonly createdAtSeconds: number;
  notes: Notes;
  nextFollower: Relation | undefined;
}

const ID_LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz0123456789_-';
const NUMBER_WIDTH = 6;

/** A customer is a number from which id and name follow, so that a million of them fit in little memory. */
export class Customers {
  readonly tags: Tag[] = [];
  /** Relations that the customer has ended on their side. WeCom keeps them. */
  readonly deletedByCustomer = new WeakSet<Relation>();
  readonly #profiles: Profile[] = [];
  readonly #firstFollower: (Relation | undefined)[] = [];
  readonly #books = new Map<Member, Relation[]>();
  #serial = 0;

  constructor(private readonly seed: number) {}

  create(profile: Profile): number {
    this.#firstFollower.push(undefined);
    return this.#profiles.push(profile) - 1;
  }

  idOf(customer: number): string {
    const random = new Random(this.seed, customer);
    const letters = Array.from({ length: 8 }, () => random.pick(ID_LETTERS)).join('');
    return `wmSiMuLaTeDAAAxQ7k${letters}${customer.toString(36).padStart(NUMBER_WIDTH, '0')}`;
  }

  find(id: string): number | undefined {
    const customer = Number.parseInt(id.slice(-NUMBER_WIDTH), 36);
    return this.#profiles[customer] && this.idOf(customer) === id ? customer : undefined;
  }

  require(id: string): number {
    const customer = this.find(id);
    if (customer === undefined) throw new SimulatorError(`There is no customer ${id}`);
    return customer;
  }

  profileOf(customer: number): Profile & { name: string; gender: number } {
    const { name, gender } = personName(new Random(this.seed, customer));
    const profile = this.#profiles[customer];
    return { ...profile, name: profile?.name ?? name, gender };
  }

  setProfile(customer: number, profile: Profile): void {
    this.#profiles[customer] = { ...this.#profiles[customer], ...profile };
  }

  /** By `group/name` or by name alone. One that does not exist is made. */
  tag(label: string): Tag {
    const slash = label.indexOf('/');
    const name = label.slice(slash + 1);
    const group = slash < 0 ? undefined : label.slice(0, slash);
    const known = this.tags.find((tag) => tag.name === name && tag.group === (group ?? tag.group));
    if (known) return known;
    const tag = {
      id: `etSiMuLaTeD${String(this.tags.length).padStart(21, '0')}`,
      name,
      group: group ?? '标签',
    };
    this.tags.push(tag);
    return tag;
  }

  link(member: Member, customer: number, notes: Notes, createdAtSeconds: number): Relation {
    const nextFollower = this.#firstFollower[customer];
    const relation = { serial: ++this.#serial, member, customer, createdAtSeconds, notes, nextFollower };
    this.#firstFollower[customer] = relation;
    this.#book(member).push(relation);
    return relation;
  }

  unlink(relation: Relation): void {
    const before = this.followers(relation.customer).find((other) => other.nextFollower === relation);
    if (before) before.nextFollower = relation.nextFollower;
    else this.#firstFollower[relation.customer] = relation.nextFollower;
    const book = this.#book(relation.member);
    book.splice(placeOf(book, relation.serial), 1);
  }

  /** Oldest first, with leavers whose relation nobody has inherited. */
  followers(customer: number): Relation[] {
    const relations = [];
    for (let next = this.#firstFollower[customer]; next; next = next.nextFollower) relations.unshift(next);
    return relations;
  }

  between(member: Member, customer: number): Relation | undefined {
    return this.followers(customer).find((relation) => relation.member === member);
  }

  requireRelation(id: string, userid: string): Relation {
    const relation = this.followers(this.require(id)).findLast(({ member }) =>
      sameUserid(member.userid, userid),
    );
    if (!relation) throw new SimulatorError(`${userid} does not follow ${id}`);
    return relation;
  }

  of(member: Member): readonly Relation[] {
    return this.#book(member);
  }

  pageOf(member: Member, fromSerial: number, size: number): Relation[] {
    const book = this.#book(member);
    const start = placeOf(book, fromSerial);
    return book.slice(start, start + size);
  }

  #book(member: Member): Relation[] {
    const book = this.#books.get(member) ?? [];
    this.#books.set(member, book);
    return book;
  }
}

/** The index of the first relation whose serial is at least the one given. */
function placeOf(book: Relation[], serial: number): number {
  let [low, high] = [0, book.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((book[middle]?.serial ?? serial) < serial) low = middle + 1;
    else high = middle;
  }
  return low;
}
