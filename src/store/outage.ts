import pg from 'pg';

/** Connection exceptions, insufficient resources, and a server that is stopping, starting or read-only. */
const SERVER_AWAY = /^(08|53|57P|25006)/;
const SOCKET_FAULT = /^E(CONN[A-Z]+|TIMEDOUT|PIPE|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$/;
/** `pg` gives these errors of its own no code. */
const CLIENT_GAVE_UP =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection error|Cannot use a pool after)/;

export function isDatabaseDown(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return SERVER_AWAY.test(error.code ?? '');
  if (!(error instanceof Error)) return false;
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  return syscall === 'connect' || SOCKET_FAULT.test(code) || CLIENT_GAVE_UP.test(error.message);
}
