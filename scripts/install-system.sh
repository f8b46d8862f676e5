#!/usr/bin/env bash
# Installs what the real and end-to-end tests need from the system, by apt, unless it is already there.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(bubblewrap chromium curl make openssl postgresql python3-pip python3-pytest)
if ! command -v apt-get >/dev/null; then
  echo "These tests need Debian or Ubuntu, with ${packages[*]}." >&2
  exit 1
fi

missing=()
for package in "${packages[@]}"; do
  [[ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" == installed ]] || missing+=("$package")
done

if ((${#missing[@]} > 0)); then
  echo "Installing ${missing[*]}" >&2
  root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || root=(sudo "${root[@]}")
  "${root[@]}" apt-get update -q >&2
  "${root[@]}" apt-get install -qy --no-install-recommends "${missing[@]}" >&2
fi

# On Ubuntu 24.04, bubblewrap must also be let past AppArmor. The action's own step does that.
node --import tsx --input-type=module \
  --eval "await (await import('./src/worker/confinement/index.ts')).installConfinement()"
