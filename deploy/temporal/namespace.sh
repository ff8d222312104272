#!/bin/sh
# Creates the namespace TEMPORAL_NAMESPACE if it is missing. Handover adds its own search attributes.
set -eu

operator() {
  temporal operator "$@" --address "$TEMPORAL_ADDRESS" --namespace "$TEMPORAL_NAMESPACE"
}

for _ in $(seq 60); do
  # Unlike `describe`, this succeeds only once the server has noticed a new namespace.
  operator search-attribute list >/dev/null 2>&1 && exit 0
  # It fails while the server starts, and once the namespace exists.
  operator namespace create --retention 30d || true
  sleep 2
done
echo "The namespace $TEMPORAL_NAMESPACE could not be created." >&2
exit 1
