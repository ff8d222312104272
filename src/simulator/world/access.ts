import { randomBytes } from 'node:crypto';
import { Errcode, Rejection } from '../errors.js';
import { HOUR, MINUTE, toSeconds } from '../time.js';
import type { Corp } from './corp.js';

const TOKEN_LIFE = 2 * HOUR;
const LOGIN_CODE_LIFE = 5 * MINUTE;

/** Access tokens and sign-in codes. */
export class Access {
  readonly #tokenEnds = new Map<string, number>();
  readonly #codes = new Map<string, { userid: string; endsAt: number }>();

  constructor(private readonly corp: Corp) {}

  issueToken(): { access_token: string; expires_in: number } {
    if (this.corp.settings.unknowns.newTokenEndsOld) this.#tokenEnds.clear();
    const token = randomBytes(48).toString('base64url');
    this.#tokenEnds.set(token, this.corp.now() + TOKEN_LIFE);
    return { access_token: token, expires_in: toSeconds(TOKEN_LIFE) };
  }

  checkToken(token: string | undefined): void {
    if (!token) throw new Rejection(Errcode.missingToken, 'access_token missing');
    const endsAt = this.#tokenEnds.get(token);
    if (endsAt === undefined) throw new Rejection(Errcode.invalidToken, 'invalid access_token');
    if (endsAt <= this.corp.now()) throw new Rejection(Errcode.expiredToken, 'access_token expired');
  }

  expireTokens(): void {
    for (const token of this.#tokenEnds.keys()) this.#tokenEnds.set(token, -Infinity);
  }

  issueCode(userid: string): string {
    const code = randomBytes(32).toString('base64url');
    this.#codes.set(code, { userid, endsAt: this.corp.now() + LOGIN_CODE_LIFE });
    return code;
  }

  redeemCode(code: string): string {
    const issued = this.#codes.get(code);
    this.#codes.delete(code);
    if (!issued || issued.endsAt <= this.corp.now())
      throw new Rejection(Errcode.badLoginCode, 'invalid code');
    return issued.userid;
  }
}
