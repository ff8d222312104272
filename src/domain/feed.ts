export const FEED_TYPES = [
  'customer.added',
  'customer.owner_changed',
  'customer.lost',
  'group.owner_changed',
  'transfer.needs_attention',
  'batch.finished',
  'sending.paused',
] as const;
export type FeedType = (typeof FEED_TYPES)[number];

/** What other systems are told. Members are our ids here, and userids once they are read out. */
export interface FeedEntry {
  type: FeedType;
  customer?: string;
  group?: string;
  fromId?: number | null;
  toId?: number | null;
  batchId?: number;
  transferId?: number;
  /** Published as further fields of the event. */
  detail?: { welcomeCode?: string; state?: string; cause?: string };
}
