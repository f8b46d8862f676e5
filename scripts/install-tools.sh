#!/usr/bin/env bash
# Installs act, Node 24, actionlint and zizmor from conda-forge into .tools/bin, unless they are already there.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(act=0.2.87 nodejs=24 actionlint=1.7.12 zizmor=1.23.1)
# A conda environment works only at the path where it was made.
wanted="$PWD ${packages[*]}"
[[ -f .tools/installed && "$(<.tools/installed)" == "$wanted" ]] && exit

if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH, and is needed to install ${packages[*]}." >&2
  echo "Get it with 'brew install micromamba' or 'conda install -c conda-forge micromamba'," \
    "or follow 'Micromamba Installation' in the Mamba manual. Then run this again." >&2
  exit 1
fi

echo "Installing ${packages[*]} into .tools" >&2
rm -rf .tools
micromamba create --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge "${packages[@]}" >&2
echo "$wanted" >.tools/installed
