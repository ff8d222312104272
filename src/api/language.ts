import type { Request } from 'express';
import { LANGUAGES, type Language } from '../domain/text.js';

export const languageOf = (request: Request): Language =>
  request.acceptsLanguages(...LANGUAGES) === 'en' ? 'en' : 'zh';
