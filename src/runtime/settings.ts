import { z } from 'zod';

export type Environment = Record<string, string | undefined>;

export interface ConfigProblem {
  variable: string;
  /** Completes a sentence that starts with the variable's name. Never holds its value. */
  complaint: string;
  example: string;
}

export class ConfigError extends Error {
  override name = 'ConfigError';

  constructor(readonly problems: ConfigProblem[]) {
    const lines = problems.map(
      ({ variable, complaint, example }) => `  ${variable} ${complaint}. Example: ${variable}=${example}`,
    );
    super(['These settings need mending:', ...lines].join('\n'));
  }
}

export interface Setting {
  schema: z.ZodType;
  example: string;
  /** Variables without which this one has no meaning: of each list, one must be set. */
  needs?: [string, ...string[]][];
  /** A variable that says the same in another way. */
  excludes?: string;
}

export type Values<Settings extends Record<string, Setting>> = {
  [Name in keyof Settings]: z.output<Settings[Name]['schema']>;
};

/** Reads a table of variables, and reports all that are wrong at once. An empty variable is an unset one. */
export function readSettings<Settings extends Record<string, Setting>>(
  settings: Settings,
  env: Environment,
): Values<Settings> {
  const given = (variable: string) => env[variable]?.trim() || undefined;
  const complaints = new Map<string, string>();
  const values: Record<string, unknown> = {};

  for (const [variable, { schema, needs = [], excludes }] of Object.entries(settings)) {
    const text = given(variable);
    const result = schema.safeParse(text);
    values[variable] = result.data;
    const [issue] = result.error?.issues ?? [];
    if (issue) complaints.set(variable, text === undefined ? 'is not set' : issue.message);
    // A variable that only repeats its default asks for nothing.
    if (text === undefined || text === schema.safeParse(undefined).data) continue;
    for (const oneOf of needs) {
      if (!oneOf.some(given)) complaints.set(oneOf[0], `must be set when ${variable} is`);
    }
    if (excludes && given(excludes)) complaints.set(variable, `cannot be set together with ${excludes}`);
  }

  const problems = Object.entries(settings).flatMap(([variable, { example }]) => {
    const complaint = complaints.get(variable);
    return complaint ? [{ variable, complaint, example }] : [];
  });
  if (problems.length > 0) throw new ConfigError(problems);
  return values as Values<Settings>;
}

export const matching = (pattern: RegExp, complaint: string) => z.string().regex(pattern, complaint);

export const word = matching(/^[!-~]+$/, 'must be ASCII without spaces');
