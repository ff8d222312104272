import { Errcode, SimulatorError } from '../errors.js';
import { startOfDay } from '../time.js';
import { leftOverAYearAgo, usedTwiceIn90Days, type Corp, type Route, type Via } from './corp.js';
import type { Member } from './directory.js';

export interface Group {
  readonly id: string;
  readonly name: string;
  readonly createdAt: number;
  readonly customers: number[];
  readonly moves: GroupMove[];
  owner: Member;
  /** With the owner. */
  members: Member[];
  dismissed: boolean;
}

export interface GroupMove {
  group: string;
  route: Route;
  via: Via;
  giver: Member;
  receiver: Member;
  at: number;
}

const GroupStatus = { normal: 0, ownerResigned: 1, beingInherited: 2, inherited: 3 } as const;
const GROUPS_A_DAY = 300;

export class Groups {
  readonly all = new Map<string, Group>();
  readonly moves: GroupMove[] = [];

  constructor(private readonly corp: Corp) {}

  add(name: string, owner: Member, members: Member[], customers: number[]): Group {
    const group: Group = {
      id: `wrSiMuLaTeD${String(this.all.size).padStart(21, '0')}`,
      name,
      createdAt: this.corp.now(),
      customers,
      moves: [],
      owner,
      members: [...new Set([owner, ...members])],
      dismissed: false,
    };
    this.all.set(group.id, group);
    return group;
  }

  live(): Group[] {
    return [...this.all.values()].filter((group) => !group.dismissed);
  }

  require(id: string): Group {
    const group = this.all.get(id);
    if (!group || group.dismissed) throw new SimulatorError(`There is no group ${id}`);
    return group;
  }

  /** The owner as reads show it, which may lag a move. */
  shownOwner(group: Group): Member {
    return group.moves.find((move) => this.#isFresh(move))?.giver ?? group.owner;
  }

  statusOf(group: Group): number {
    if (group.owner.resignedAt !== null) return GroupStatus.ownerResigned;
    const last = group.moves.at(-1);
    if (last?.route !== 'resigned') return GroupStatus.normal;
    return this.#isFresh(last) ? GroupStatus.beingInherited : GroupStatus.inherited;
  }

  /** Returns the item's errcode. */
  transfer(id: string, route: Route, receiver: Member): number {
    const group = this.all.get(id);
    if (!group) return Errcode.noSuchGroup;
    if (group.dismissed) return Errcode.groupDismissed;
    const errcode =
      (route === 'resigned' ? this.#resignedErrcode(group) : this.#onJobErrcode(group, receiver)) ||
      this.#receiverErrcode(group, receiver);
    if (errcode === 0) this.move(group, receiver, 'api');
    return errcode;
  }

  move(group: Group, receiver: Member, via: Via): void {
    const { now, settings, callbacks } = this.corp;
    const giver = group.owner;
    const route = giver.resignedAt === null ? 'on_job' : 'resigned';
    const move: GroupMove = { group: group.id, route, via, giver, receiver, at: now() };
    const giverStays = route === 'on_job' && settings.unknowns.oldOwnerStaysInGroup;
    group.moves.push(move);
    this.moves.push(move);
    group.owner = receiver;
    group.members = [...new Set([...group.members, receiver])].filter(
      (member) => giverStays || member !== giver,
    );
    if (via === 'console' || settings.unknowns.groupTransferSendsEvent) {
      callbacks.groupChanged('update', receiver, group.id, { UpdateDetail: 'change_owner' });
    }
  }

  #resignedErrcode(group: Group): number {
    switch (this.statusOf(group)) {
      case GroupStatus.normal:
        return Errcode.ownerNotResigned;
      case GroupStatus.beingInherited:
        return Errcode.beingInherited;
      case GroupStatus.inherited:
        return Errcode.alreadyInherited;
      default:
        return leftOverAYearAgo(this.corp, group.owner) ? Errcode.loginExpired : 0;
    }
  }

  #onJobErrcode({ owner, moves }: Group, receiver: Member): number {
    const { inactiveGiverCanTransfer, groupLimitsUseKnownCodes } = this.corp.settings.unknowns;
    if (owner.resignedAt !== null) return Errcode.ownerResigned;
    if (owner === receiver) return Errcode.ownerUnchanged;
    if (owner.hidden) return Errcode.outOfSight;
    if (owner.status !== 'active' && !inactiveGiverCanTransfer) return Errcode.invalidUserid;
    const times = moves.filter((move) => move.route === 'on_job').map((move) => move.at);
    if (!usedTwiceIn90Days(this.corp, times)) return 0;
    return groupLimitsUseKnownCodes ? Errcode.twiceIn90Days : Errcode.groupTwiceIn90Days;
  }

  #receiverErrcode(group: Group, receiver: Member): number {
    const { newOwnerMustBeInGroup, groupLimitPerReceiver, groupLimitsUseKnownCodes } =
      this.corp.settings.unknowns;
    if (newOwnerMustBeInGroup && !group.members.includes(receiver)) return Errcode.newOwnerNotInGroup;
    const today = startOfDay(this.corp.now());
    const counted = this.moves.filter(
      (move) =>
        move.at >= today && (groupLimitPerReceiver ? move.receiver === receiver : move.giver === group.owner),
    );
    if (counted.length < GROUPS_A_DAY) return 0;
    return groupLimitsUseKnownCodes ? Errcode.throttled : Errcode.groupDailyLimit;
  }

  #isFresh(move: GroupMove): boolean {
    return this.corp.now() < move.at + this.corp.settings.groupOwnerLagMs;
  }
}
