import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { SECOND } from '../../domain/clock.js';
import { adoptCsrfToken, api, reply } from '../api/client.js';
import type { Me, Status } from '../api/types.js';
import { adoptClock } from '../words/time.js';

export interface Session {
  me: Me;
  status: Status;
}

async function readSession(): Promise<Session> {
  const [me, status] = await Promise.all([reply(api.GET('/v1/me')), reply(api.GET('/v1/status'))]);
  adoptCsrfToken(me.csrfToken);
  adoptClock(status);
  return { me, status };
}

export const useSessionQuery = () =>
  useQuery({ queryKey: ['session'], queryFn: readSession, refetchInterval: 10 * SECOND });

export const SessionContext = createContext<Session | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error('Only a page inside the shell has a session');
  const { role } = session.me;
  return { ...session, isAdmin: role === 'admin', isManager: role !== 'member' };
}

/** For the pages that only somebody with a userid is shown. */
export function useMyUserid(): string {
  const { userid } = useSession().me;
  if (userid === null) throw new Error('This session is of no member');
  return userid;
}
