import { welcomeCode } from '../callbacks.js';
import { Errcode } from '../errors.js';
import { DAY, toSeconds } from '../time.js';
import { usedTwiceIn90Days, type Corp, type Route, type Via } from './corp.js';
import type { Relation } from './customers.js';
import { sameUserid, type Member } from './directory.js';

/** `void`: a party or the relation went away, and the transfer ended with no result row and no event. */
export type Outcome = 'waiting' | 'done' | 'refused' | 'receiver_full' | 'void';

export interface Transfer {
  readonly route: Route;
  readonly via: Via;
  readonly relation: Relation;
  readonly receiver: Member;
  readonly message: string | null;
  readonly requestedAt: number;
  readonly dueAt: number;
  readonly automatic: boolean;
  outcome: Outcome;
  settledAt: number | null;
}

/** A request that named a second receiver while WeCom could still carry out the first. */
export interface Conflict {
  customer: string;
  giver: string;
  receiver: string;
  pendingReceiver: string;
  pendingVia: Via;
  at: number;
}

const ASSIGNED_BY_ADMIN = 202;

export class Transfers {
  readonly all: Transfer[] = [];
  readonly conflicts: Conflict[] = [];
  readonly willRefuse = new Set<number>();
  readonly #waiting = new Map<Relation, Transfer>();
  readonly #byCustomer = new Map<number, Transfer[]>();
  #nextDueAt = Infinity;

  constructor(private readonly corp: Corp) {}

  waiting(): Transfer[] {
    return [...this.#waiting.values()];
  }

  history(customer: number): Transfer[] {
    return this.#byCustomer.get(customer) ?? [];
  }

  noteConflict(relation: Relation, receiver: string): void {
    const pending = this.#waiting.get(relation);
    if (!pending || sameUserid(pending.receiver.userid, receiver)) return;
    this.conflicts.push({
      customer: this.corp.customers.idOf(relation.customer),
      giver: relation.member.userid,
      receiver,
      pendingReceiver: pending.receiver.userid,
      pendingVia: pending.via,
      at: this.corp.now(),
    });
  }

  /** Returns the item's errcode. */
  start(request: Pick<Transfer, 'route' | 'via' | 'relation' | 'receiver' | 'message'>): number {
    const { relation, receiver, route } = request;
    if (this.#isMoving(relation)) return Errcode.alreadyMoving;
    if (route === 'on_job' && this.#isOverLimit(relation)) return Errcode.twiceIn90Days;
    if (this.#isFull(receiver, relation.customer)) return Errcode.receiverFull;

    const { now, settings, customers } = this.corp;
    const atOnce =
      settings.unknowns.existingFollowerTakesOverAtOnce && customers.between(receiver, relation.customer);
    const delay = atOnce ? 0 : settings.takeoverDelayMs;
    const transfer: Transfer = {
      ...request,
      requestedAt: now(),
      dueAt: now() + (delay === 'manual' ? DAY : delay),
      automatic: delay !== 'manual',
      outcome: 'waiting',
      settledAt: null,
    };
    this.all.push(transfer);
    this.#waiting.set(relation, transfer);
    this.#byCustomer.set(relation.customer, [...this.history(relation.customer), transfer]);
    if (transfer.automatic) this.#nextDueAt = Math.min(this.#nextDueAt, transfer.dueAt);
    return 0;
  }

  settleDue(): void {
    const now = this.corp.now();
    if (now < this.#nextDueAt) return;
    this.#nextDueAt = Infinity;
    for (const transfer of this.waiting().filter(({ automatic }) => automatic)) {
      if (transfer.dueAt > now) this.#nextDueAt = Math.min(this.#nextDueAt, transfer.dueAt);
      else if (!this.hangs(transfer)) this.settle(transfer);
    }
  }

  hangs({ route, relation, receiver }: Transfer): boolean {
    const { settings, customers } = this.corp;
    const giverLeft = route === 'on_job' && relation.member.resignedAt !== null;
    return (
      (settings.unknowns.hangsWhenPartyLeaves && (giverLeft || receiver.resignedAt !== null)) ||
      (settings.unknowns.hangsWhenCustomerDeletedGiver && customers.deletedByCustomer.has(relation))
    );
  }

  settle(transfer: Transfer): void {
    const { relation, receiver } = transfer;
    if (receiver.resignedAt !== null) this.#end(transfer, 'void');
    else if (this.willRefuse.delete(relation.customer)) this.fail(transfer, 'refused');
    else if (this.#isFull(receiver, relation.customer)) this.fail(transfer, 'receiver_full');
    else this.#takeOver(transfer);
  }

  fail(transfer: Transfer, outcome: 'refused' | 'receiver_full'): void {
    const { settings, callbacks, customers } = this.corp;
    const { relation, receiver } = transfer;
    this.#end(transfer, outcome);
    callbacks.customerChanged(
      'transfer_fail',
      settings.unknowns.transferFailNamesGiver ? relation.member : receiver,
      customers.idOf(relation.customer),
      { FailReason: outcome === 'refused' ? 'customer_refused' : 'customer_limit_exceed' },
    );
  }

  abandon(relation: Relation): void {
    const transfer = this.#waiting.get(relation);
    if (transfer) this.#end(transfer, 'void');
  }

  /** The rows that the result call shows for a pair. */
  results(route: Route, giver: string, receiver: Member): Transfer[] {
    const now = this.corp.now();
    const { unknowns, resultLagMs, resultRetentionMs } = this.corp.settings;
    const shown = this.all.filter(
      (transfer) =>
        transfer.receiver === receiver &&
        transfer.route === route &&
        sameUserid(transfer.relation.member.userid, giver) &&
        transfer.outcome !== 'void' &&
        transfer.requestedAt + resultLagMs <= now &&
        !(unknowns.resultsExpire && now - (transfer.settledAt ?? now) > resultRetentionMs),
    );
    const rows = unknowns.keepsOldResults
      ? shown
      : [...new Map(shown.map((transfer) => [transfer.relation.customer, transfer])).values()];
    return unknowns.newestResultsFirst ? rows.reverse() : rows;
  }

  /** The rows of the unassigned list, by serial. */
  unassigned(): Relation[] {
    const { now, settings, directory, customers } = this.corp;
    const { pendingStayUnassigned, refusedReturnToUnassigned } = settings.unknowns;
    const wasRefused = (relation: Relation) =>
      this.history(relation.customer).some(
        (past) => past.relation === relation && past.route === 'resigned' && past.outcome === 'refused',
      );
    return directory.everyone
      .filter(
        ({ resignedAt, serving }) =>
          serving && resignedAt !== null && resignedAt + settings.unassignedLagMs <= now(),
      )
      .flatMap((leaver) => customers.of(leaver))
      .filter((relation) => pendingStayUnassigned || !this.#waiting.has(relation))
      .filter((relation) => refusedReturnToUnassigned || !wasRefused(relation))
      .sort((one, other) => one.serial - other.serial);
  }

  #takeOver(transfer: Transfer): void {
    const { now, settings, customers, callbacks } = this.corp;
    const { copiesTagsAndRemarks, addEventOnResignedTakeover, welcomeCodeOnTransfer } = settings.unknowns;
    const { route, relation, receiver } = transfer;
    const id = customers.idOf(relation.customer);
    const returns = this.history(relation.customer).some(
      (past) => past.outcome === 'done' && past.relation.member === receiver,
    );
    this.#end(transfer, 'done');
    customers.unlink(relation);

    if (!customers.between(receiver, relation.customer)) {
      const carried = copiesTagsAndRemarks ? relation.notes : { tags: [] };
      const notes = { ...carried, state: undefined, addWay: ASSIGNED_BY_ADMIN };
      customers.link(receiver, relation.customer, notes, toSeconds(now()));
      if (!returns && (route === 'on_job' || addEventOnResignedTakeover)) {
        const WelcomeCode = welcomeCodeOnTransfer ? welcomeCode() : undefined;
        callbacks.customerChanged('add_external_contact', receiver, id, { WelcomeCode });
      }
    }
    if (route === 'on_job') {
      callbacks.customerChanged('del_external_contact', relation.member, id, {
        Source: 'DELETE_BY_TRANSFER',
      });
    }
  }

  #end(transfer: Transfer, outcome: Outcome): void {
    transfer.outcome = outcome;
    transfer.settledAt = this.corp.now();
    this.#waiting.delete(transfer.relation);
  }

  #isMoving(relation: Relation): boolean {
    if (!this.corp.settings.unknowns.oneTransferPerCustomer) return this.#waiting.has(relation);
    return this.history(relation.customer).some(({ outcome }) => outcome === 'waiting');
  }

  #isFull(receiver: Member, customer: number): boolean {
    const { customers } = this.corp;
    return customers.of(receiver).length >= receiver.ceiling && !customers.between(receiver, customer);
  }

  #isOverLimit(relation: Relation): boolean {
    const { onJobLimitPerRelation, onJobLimitCountsFailures } = this.corp.settings.unknowns;
    const times = this.history(relation.customer)
      .filter((past) => past.route === 'on_job')
      .filter((past) => !onJobLimitPerRelation || past.relation.member === relation.member)
      .filter((past) => onJobLimitCountsFailures || past.outcome === 'done')
      .map((past) => past.requestedAt);
    return usedTwiceIn90Days(this.corp, times);
  }
}
