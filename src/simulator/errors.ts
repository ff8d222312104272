/** The simulator was told to do something that makes no sense. */
export class SimulatorError extends Error {
  override name = 'SimulatorError';
}

export const Errcode = {
  systemBusy: -1,
  badSecret: 40001,
  invalidUserid: 40003,
  badCorpId: 40013,
  invalidToken: 40014,
  badLoginCode: 40029,
  noSuchGroup: 40050,
  badAgentId: 40056,
  badParameter: 40058,
  noSuchCustomer: 40096,
  giverNotResigned: 40097,
  notVerified: 40098,
  receiverFull: 40099,
  twiceIn90Days: 40128,
  alreadyMoving: 40129,
  sameMember: 40130,
  notGiversCustomer: 40131,
  loginExpired: 40205,
  missingToken: 41001,
  missingCorpId: 41002,
  missingSecret: 41004,
  notActivated: 41054,
  expiredToken: 42001,
  throttled: 45009,
  tooConcurrent: 45033,
  conflictingWrite: 45035,
  groupDismissed: 49008,
  badCursor: 50100,
  outOfSight: 60011,
  untrustedIp: 60020,
  noSuchMember: 60111,
  noSuchDepartment: 60123,
  noRecipient: 81013,
  needsOwnerFilter: 81017,
  noRelation: 84061,
  notServing: 84074,
  ownerNotResigned: 90500,
  ownerResigned: 90502,
  ownerUnchanged: 90504,
  beingInherited: 90507,
  alreadyInherited: 90508,
  // WeCom publishes no code for these three, so they are made up, and no client can know them.
  groupTwiceIn90Days: 99901,
  groupDailyLimit: 99902,
  newOwnerNotInGroup: 99903,
} as const;

/** A reply whose top-level `errcode` is not 0. */
export class Rejection extends Error {
  constructor(
    readonly errcode: number,
    detail = 'rejected by the simulator',
  ) {
    super(detail);
  }
}
