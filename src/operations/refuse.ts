import { invalidField, Refusal } from '../domain/refusal.js';
import { REFUSALS } from '../messages/handover.js';

type Code = keyof typeof REFUSALS;

export const conflict = (code: Code) => new Refusal('conflict', code, REFUSALS[code]);

export const notFound = (code: Code) => new Refusal('not_found', code, REFUSALS[code]);

export const invalid = (field: string, code: Code) => invalidField(field, code, REFUSALS[code]);
