#!/usr/bin/env bash
# Runs actionlint and zizmor over every workflow, template and action.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-tools.sh
root=$PWD

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R action.yml .github workflows-templates "$copy"
ln -s "$root/dist" "$copy/dist"
cd "$copy"
git init --quiet # actionlint finds local actions from the repository's root

rewrite() { find . -name '*.yml' -exec sed -i.orig "$1" {} +; }

# Neither tool knows `uses: $/path` yet. As ./path, they check the call's inputs and secrets too.
rewrite 's|uses: \$/|uses: ./|'
status=0
"$root/.tools/bin/zizmor" --offline --quiet --strict-collection --config .github/zizmor.yml \
  action.yml .github/actions/*/action.yml .github/workflows/*.yml workflows-templates/*.yml || status=1

rewrite 's|uses: plate/autonomy/\(.*\)@v1|uses: ./\1|'
"$root/.tools/bin/actionlint" .github/workflows/*.yml workflows-templates/*.yml || status=1
exit "$status"
