import { keepPreviousData, QueryCache, QueryClient } from '@tanstack/react-query';
import createHooks from 'openapi-react-query';
import { SECOND } from '../../domain/clock.js';
import { api, problemOf } from './client.js';

export const { useQuery: useApi } = createHooks(api);

/** For what changes while a person looks at it. A hidden tab does not poll. */
export const LIVE = { refetchInterval: 3 * SECOND };

/** A list keeps its rows while the next page or search is on its way. */
export const LIST = { placeholderData: keepPreviousData };
export const LIVE_LIST = { ...LIVE, ...LIST };

/** Inside WeCom, signing in is silent. Elsewhere it takes a QR code, so a person should ask for it. */
function signInAgain(): void {
  const isInWeCom = /wxwork/i.test(navigator.userAgent);
  const query = new URLSearchParams({ returnTo: location.pathname + location.search });
  location.replace(`${isInWeCom ? '/auth' : ''}/sign-in?${query.toString()}`);
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (problemOf(error)?.status === 401) signInAgain();
    },
  }),
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && (problemOf(error)?.status ?? 500) >= 500,
    },
    mutations: { networkMode: 'always' },
  },
});
