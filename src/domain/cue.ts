/**
 * An event from WeCom or from a caller of the API, reduced to what it is about. It is never believed:
 * it only says what to read again.
 */
export type Cue =
  /** Something about a member changed: their departments, their status, the app's sight of them. */
  | { type: 'member.changed'; member: string; newUserid?: string }
  /** WeCom says that the member was deleted. */
  | { type: 'member.deleted'; member: string }
  /** An HR system says that the member has left. */
  | { type: 'member.departed'; member: string }
  /** Our own cue, at start-up: people may have left while we were away. */
  | { type: 'departures.check' }
  /** Departments or corp tags changed. */
  | { type: 'directory.changed' }
  | { type: 'relation.added'; member: string; customer: string; welcomeCode?: string; state?: string }
  | { type: 'relation.edited'; member: string; customer: string }
  | { type: 'relation.removed'; member: string; customer: string; byTransfer: boolean }
  /** The customer deleted the member. WeCom keeps the relation. */
  | { type: 'customer.left'; member: string; customer: string }
  /**
   * Our own cue: look at this customer again. WeCom has said that `notFollowedBy` does not follow them, and with
   * `byTransfer` it has shown an heir.
   */
  | { type: 'customer.check'; customer: string; notFollowedBy?: string; byTransfer?: boolean }
  /** `member` may be either party. */
  | {
      type: 'transfer.initiated' | 'transfer.completed' | 'transfer.failed';
      member?: string;
      customer?: string;
    }
  | { type: 'group.changed'; group: string; dismissed: boolean };

export type EventSource = 'app' | 'contacts' | 'api' | 'internal';

/** An event in the inbox. */
export interface StoredEvent<Kind extends Cue = Cue> {
  id: number;
  cue: Kind;
  occurredAt: Date;
  receivedAt: Date;
}

export interface IncomingEvent {
  /** The sender's own id, else a hash of the decrypted text. */
  id: string;
  source: EventSource;
  occurredAt: Date;
  cue: Cue;
}

/** The inbox has two lanes, so that reading a long unassigned list never keeps a 20-second welcome code waiting. */
export const INBOX_LANES = { customers: 0, members: 1 };

export const laneOf = ({ type }: Cue): number =>
  /^(member|directory|departures)\./.test(type) ? INBOX_LANES.members : INBOX_LANES.customers;

/** A lone event is looked at straight away. In a flood, the inbox lets this much gather for each round. */
export const INBOX_GATHERS_MS = 250;
