import { useApi } from '../api/queries.js';
import { Loaded } from '../ui/Loaded.js';

/** Why a member, by default the caller, did or did not get the customer. */
export function Explanation({ id, member }: { id: number; member?: string }) {
  const query = useApi('get', '/v1/transfers/{id}/explanation', {
    params: { path: { id }, query: { member } },
  });
  return (
    <Loaded query={query}>
      {({ sentence }) => (
        <p className="quote" role="status">
          {sentence}
        </p>
      )}
    </Loaded>
  );
}
