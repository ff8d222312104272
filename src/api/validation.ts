import { z } from 'zod';
import { Refusal, type RefusalDetail } from '../domain/refusal.js';
import type { Language, Text } from '../domain/text.js';
import { invalidRequest, required, unknownField } from '../messages/api.js';

const LOCALES = { zh: z.locales.zhCN().localeError, en: z.locales.en().localeError };

function detailsOf(issue: z.core.$ZodIssue): RefusalDetail[] {
  const at = (path: PropertyKey[], text: Text) => ({ field: z.core.toDotPath(path), text });
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => at([...issue.path, key], unknownField));
  const ownText = issue.code === 'custom' ? (issue.params?.text as Text | undefined) : undefined;
  return [at(issue.path, ownText ?? { zh: issue.message, en: issue.message })];
}

/** Zod words its own complaints in one language at a time, so the refusal is good for `language` only. */
export function validate<Value>(schema: z.ZodType<Value>, input: unknown, language: Language): Value {
  const result = schema.safeParse(input, {
    error: (issue) => (issue.input === undefined ? required[language] : LOCALES[language](issue)),
  });
  if (result.success) return result.data;
  const details = result.error.issues.flatMap(detailsOf);
  const summary = invalidRequest(details[0]?.field ?? '', details[0]?.text[language] ?? '');
  throw new Refusal('invalid', 'invalid_request', summary, details);
}
