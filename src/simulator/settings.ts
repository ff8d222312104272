import { z } from 'zod';

/** What WeCom's documentation leaves open, with the way that each is played unless switched. */
const DEFAULT_UNKNOWNS = {
  resultsExpire: false,
  newestResultsFirst: false,
  keepsOldResults: true,
  systemBusyTakesEffect: false,
  receiverErrorsPerItem: false,
  oneTransferPerCustomer: false,
  transferFailNamesGiver: false,
  welcomeCodeOnTransfer: false,
  addEventOnResignedTakeover: true,
  onJobLimitPerRelation: false,
  onJobLimitCountsFailures: true,
  onJobLimitInFixedWindows: false,
  groupLimitPerReceiver: false,
  groupLimitsUseKnownCodes: false,
  pendingStayUnassigned: false,
  refusedReturnToUnassigned: true,
  unstableUnassignedCursor: true,
  leaversStayReadable: false,
  inactiveGiverCanTransfer: false,
  quittingCountsAsResigning: false,
  hangsWhenPartyLeaves: false,
  hangsWhenCustomerDeletedGiver: false,
  existingFollowerTakesOverAtOnce: false,
  newOwnerMustBeInGroup: false,
  oldOwnerStaysInGroup: true,
  groupTransferSendsEvent: true,
  copiesTagsAndRemarks: false,
  batchFailsOnBadMember: true,
  messageLimitInBytes: false,
  lowerCasesSomeUserids: true,
  updateUserCarriesStatus: false,
  retriesOnErrorStatus: true,
  reencryptsRetries: true,
  newTokenEndsOld: false,
};

export type Unknowns = typeof DEFAULT_UNKNOWNS;
export const UNKNOWNS = Object.keys(DEFAULT_UNKNOWNS) as (keyof Unknowns)[];

export const milliseconds = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const rate = z.number().min(0).max(1);

const general = z.strictObject({
  takeoverDelayMs: z.union([milliseconds, z.literal('manual')]),
  latencyMs: milliseconds,
  unassignedLagMs: milliseconds,
  resultLagMs: milliseconds,
  groupOwnerLagMs: milliseconds,
  /** Applies while `resultsExpire` is on. */
  resultRetentionMs: milliseconds,
  callsPerMinute: z.int().positive(),
  callsPerHour: z.int().positive(),
  concurrentCalls: z.int().positive().nullable(),
  /** The only host that sign-in returns to. Null allows any. */
  trustedDomain: z.string().min(1).nullable(),
});

const callbacks = z.strictObject({
  enabled: z.boolean(),
  concurrency: z.int().min(1).max(1000),
  timeoutMs: milliseconds,
  retryDelayMs: milliseconds,
  dropRate: rate,
  repeatRate: rate,
  reorderRate: rate,
  delayRate: rate,
  maxDelayMs: milliseconds,
});

export const settingsPatch = general
  .extend({ callbacks: callbacks.partial(), unknowns: z.partialRecord(z.enum(UNKNOWNS), z.boolean()) })
  .partial();

export type Settings = z.infer<typeof general> & { callbacks: z.infer<typeof callbacks>; unknowns: Unknowns };

export const defaultSettings = (): Settings => ({
  takeoverDelayMs: 'manual',
  latencyMs: 0,
  unassignedLagMs: 0,
  resultLagMs: 0,
  groupOwnerLagMs: 0,
  resultRetentionMs: 60_000,
  callsPerMinute: 10_000,
  callsPerHour: 150_000,
  concurrentCalls: null,
  trustedDomain: null,
  callbacks: {
    enabled: true,
    concurrency: 16,
    timeoutMs: 5000,
    retryDelayMs: 1000,
    dropRate: 0,
    repeatRate: 0,
    reorderRate: 0,
    delayRate: 0,
    maxDelayMs: 2000,
  },
  unknowns: { ...DEFAULT_UNKNOWNS },
});

/** Changes the target in place, since every part of the simulator reads the one settings object. */
export function assignDefined(target: object, changes: object = {}): void {
  Object.assign(
    target,
    Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  );
}

export function applySettings(settings: Settings, patch: z.infer<typeof settingsPatch>): void {
  const { callbacks: callbackChanges, unknowns, ...rest } = patch;
  assignDefined(settings, rest);
  assignDefined(settings.callbacks, callbackChanges);
  assignDefined(settings.unknowns, unknowns);
}
