/** A token, or WeCom's refusal to give one, or neither while somebody holds the lease. */
export interface TokenEntry {
  token: string | null;
  errcode: number | null;
  validForMs: number;
}

export interface TokenStore {
  /** Grants the right to ask WeCom, if the entry has run out or holds the `rejected` token. */
  lease(credential: string, rejected: string | null, leaseMs: number): Promise<boolean>;
  /** The entry, unless it has run out. */
  read(credential: string): Promise<TokenEntry | undefined>;
  /** Ends the lease. A failure never displaces a token that somebody else has saved meanwhile. */
  save(credential: string, entry: TokenEntry): Promise<void>;
}

/** For a process that shares its app with no other. */
export function memoryTokens(): TokenStore {
  const entries = new Map<string, TokenEntry & { savedAt: number }>();

  function write(credential: string, entry: TokenEntry): void {
    entries.set(credential, { ...entry, savedAt: Date.now() });
  }

  function current(credential: string): TokenEntry | undefined {
    const entry = entries.get(credential);
    if (!entry) return undefined;
    const validForMs = entry.savedAt + entry.validForMs - Date.now();
    return validForMs > 0 ? { token: entry.token, errcode: entry.errcode, validForMs } : undefined;
  }

  return {
    lease(credential, rejected, leaseMs) {
      const entry = current(credential);
      const free = !entry || (rejected !== null && entry.token === rejected);
      if (free) write(credential, { token: null, errcode: null, validForMs: leaseMs });
      return Promise.resolve(free);
    },
    read: (credential) => Promise.resolve(current(credential)),
    save(credential, entry) {
      if (entry.token !== null || !entries.get(credential)?.token) write(credential, entry);
      return Promise.resolve();
    },
  };
}
