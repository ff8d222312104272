import { createHash, randomBytes } from 'node:crypto';

/** In hex, since WeCom's `state` takes only letters and digits. */
export const newSecret = (): string => randomBytes(32).toString('hex');

export const hashOf = (secret: string): Buffer => createHash('sha256').update(secret).digest();
