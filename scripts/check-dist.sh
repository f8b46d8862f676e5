#!/usr/bin/env bash
# Fails unless dist/ holds exactly what the source bundles to: no changed, extra or missing file.
set -euo pipefail
cd "$(dirname "$0")/.."

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
node scripts/bundle.mjs "$fresh"

if ! diff --recursive --brief "$fresh" dist || [[ ! -x dist/cli.js ]]; then
  echo "dist/ is not what the source bundles to. Run 'npm run bundle' and commit dist/." >&2
  exit 1
fi
echo "dist/ matches the source."
