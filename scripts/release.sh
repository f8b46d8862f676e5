#!/usr/bin/env bash
# Tags HEAD as a version on origin, and moves the major tag that users' workflows follow. Usage: release.sh 1.2.0
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}
remote() { git ls-remote origin "$1" | awk -v ref="$1" '$2 == ref { print $1 }'; }

version=${1:-}
version=${version#v}
[[ $version =~ ^([0-9]+)\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || fail "\"$version\" is not a version such as 1.2.0."
major=v${BASH_REMATCH[1]}
prerelease=${BASH_REMATCH[2]}
commit=$(git rev-parse HEAD)

declared=$(git show HEAD:package.json | node -p 'JSON.parse(fs.readFileSync(0)).version')
[[ $declared == "$version" ]] || fail "package.json says $declared, not $version. Commit the new version first."
git cat-file -e HEAD:dist/index.js 2>/dev/null || fail "dist/ is not committed. Run 'npm run bundle' and commit it."
git fetch --quiet --no-tags origin HEAD
git merge-base --is-ancestor "$commit" FETCH_HEAD || fail "$commit is not on the default branch."
tagged=$(remote "refs/tags/v$version")
[[ -z $tagged || $tagged == "$commit" ]] || fail "v$version already names $tagged. A version is never moved."

# Pushing a commit to a tag's name makes a lightweight tag. Through an annotated one, nested `$/` calls are reported to fail.
updates=("$commit:refs/tags/v$version")
newest=$({
  git ls-remote --refs origin "refs/tags/$major.*" | sed 's|.*refs/tags/v||'
  echo "$version"
} | sed -n '/^[0-9.]*$/p' | sort -V | tail -n 1)
if [[ -z $prerelease && $newest == "$version" ]]; then
  updates+=("--force-with-lease=refs/tags/$major:$(remote "refs/tags/$major")" "$commit:refs/tags/$major")
  outcome="moved $major to it"
else
  outcome="left $major where it was"
fi
git push --quiet --atomic origin "${updates[@]}"
echo "Tagged $commit as v$version, and $outcome."
