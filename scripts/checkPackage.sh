#!/usr/bin/env bash
# Installs the built package outside the checkout, as a user would, plays the demo from there,
# and fetches the console meanwhile. With an argument, such as git+file:///path, it installs that instead.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

package=${1:-$folder/$(npm pack --ignore-scripts --silent --pack-destination "$folder" | tail -n 1)}
PORT=$(node -e "import('get-port').then(async (module) => console.log(String(await module.default())))")
export PORT
cd "$folder"
npm install --prefix . --prefer-offline --no-audit --no-fund --silent "$package"
node_modules/.bin/handover demo --once &
demo=$!
fetch() { curl --fail --silent --noproxy '*' --retry 120 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$PORT$1"; }
console_status=0
script=$(fetch / | grep -o '/assets/[^"]*\.js' | sed -n 1p) && fetch "$script" >/dev/null || console_status=$?
wait "$demo"
((console_status == 0)) || { echo 'The console was not served.' && exit 1; }
