#!/usr/bin/env bash
# Installs the built package outside the checkout, as a user would, and plays the demo from there.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

npm pack --ignore-scripts --silent --pack-destination "$folder" >/dev/null
cd "$folder"
npm install --prefix . --prefer-offline --no-audit --no-fund --silent ./*.tgz
test -s node_modules/wecom-handover/dist/console/index.html
node_modules/.bin/handover demo --once
