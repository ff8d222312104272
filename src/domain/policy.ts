import ms from 'ms';
import { IANAZone } from 'luxon';
import { z } from 'zod';
import { DAY } from './clock.js';
import { MAX_ITEMS_PER_CALL } from './wecomRules.js';

export const STRATEGIES = ['rules', 'round_robin', 'least_loaded', 'grab'] as const;
export const FALLBACKS = ['round_robin', 'supervisor', 'pool'] as const;
export const ATTRIBUTES = ['region', 'industry', 'language', 'tier'] as const;
export type Attribute = (typeof ATTRIBUTES)[number];

export const durationMs = (duration: string): number => ms(duration as ms.StringValue);

const duration = (shortest = '0s') =>
  z
    .string()
    .regex(/^\d{1,9}(\.\d{1,3})?(ms|s|m|h|d)$/, {
      error: 'must be a duration such as 500ms, 10m or 48h',
      abort: true,
    })
    .refine((text) => durationMs(text) >= durationMs(shortest), `must be ${shortest} or longer`)
    .refine((text) => durationMs(text) <= 365 * DAY, 'must be 365d or shorter');

const label = z.string().trim().min(1).max(100);
const labels = z.array(label).max(2000);
const count = z.int().min(0).max(1_000_000);
const weight = z.number().min(0).max(1000);

export const capsSchema = z.strictObject({ holding: count, perBatch: count, daily: count });
export type Caps = z.infer<typeof capsSchema>;

/** Every named condition must hold; within one list, any value will do. An empty list asks nothing. */
const ruleSchema = z.strictObject({
  name: label,
  when: z
    .strictObject({ region: labels, industry: labels, language: labels, tier: labels, tags: labels })
    .partial()
    .default({}),
  /** The field is the named members and departments together (anyone, if neither), narrowed by `same`. */
  to: z
    .strictObject({
      members: labels,
      departments: z
        .array(
          z
            .int()
            .min(1)
            .max(2 ** 31 - 1),
        )
        .max(2000),
      same: z.array(z.enum(ATTRIBUTES)).max(4),
    })
    .partial(),
});
export type Rule = z.infer<typeof ruleSchema>;

const capsWith = ({ holding, perBatch, daily }: Caps) =>
  z
    .strictObject({
      holding: count.default(holding),
      perBatch: count.default(perBatch),
      daily: count.default(daily),
    })
    .prefault({});

export const policySchema = z.strictObject({
  strategy: z.enum(STRATEGIES).default('rules'),
  receivers: z.enum(['department', 'corp']).default('department'),
  rules: z.array(ruleSchema).max(200).default([]),
  weights: z
    .strictObject({
      knowsCustomer: weight.default(2),
      sameCompany: weight.default(1),
      region: weight.default(0),
      industry: weight.default(0),
      language: weight.default(0),
      tier: weight.default(0),
      closeRate: weight.default(0),
    })
    .prefault({}),
  caps: capsWith({ holding: 5000, perBatch: 200, daily: 300 }),
  groupCaps: capsWith({ holding: 2000, perBatch: 500, daily: 500 }),
  fallback: z
    .array(z.enum(FALLBACKS))
    .max(FALLBACKS.length)
    .refine((chain) => new Set(chain).size === chain.length, 'must not repeat a step')
    .refine((chain) => chain.at(-1) === 'pool', 'must end with "pool"')
    .default([...FALLBACKS]),
  departures: z
    .strictObject({
      mode: z.enum(['approve', 'automatic']).default('approve'),
      hold: duration().default('5m'),
      burstPerHour: count.default(5),
    })
    .prefault({}),
  inService: z
    .strictObject({
      /** Whether a hand-over that a salesperson starts waits for a manager. */
      memberNeedsApproval: z.boolean().default(true),
      /** How long an approval or a consent may stay unanswered. */
      answerWithin: duration('100ms').default('48h'),
    })
    .prefault({}),
  grab: z.strictObject({ maxBatch: count.default(50), perMember: count.default(10) }).prefault({}),
  pool: z
    .strictObject({ dailyClaims: count.default(20), reviewAfter: duration().default('24h') })
    .prefault({}),
  /** WeCom tag group name → the customer attribute that its tags give. */
  tagGroups: z.record(label, z.enum(ATTRIBUTES)).default({}),
  pacing: z
    .strictObject({
      shardSize: z.int().min(1).max(MAX_ITEMS_PER_CALL).default(50),
      perReceiver: duration().default('5m'),
      perGiver: duration().default('30s'),
      window: z
        .string()
        .regex(
          /^(always|([01]\d|2[0-3]):[0-5]\d-(([01]\d|2[0-3]):[0-5]\d|24:00))$/,
          'must be "always" or such as "08:00-22:00"',
        )
        .default('08:00-22:00'),
      childrenPerSecond: z.int().min(1).max(1_000_000).default(200),
    })
    .prefault({}),
  timing: z
    .strictObject({
      poll: duration('100ms').default('5m'),
      confirmation: duration('100ms').default('48h'),
      undo: duration().default('10m'),
      claim: duration().default('30m'),
    })
    .prefault({}),
  maxAttempts: z.int().min(1).max(20).default(3),
  timeZone: z
    .string()
    .max(64)
    .refine((zone) => IANAZone.isValidZone(zone), 'must be an IANA time zone such as Asia/Shanghai')
    .default('Asia/Shanghai'),
});

export type Policy = z.infer<typeof policySchema>;

export const DEFAULT_POLICY: Policy = policySchema.parse({});
