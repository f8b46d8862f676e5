import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { plant } from '../agents/workbench.js';

/**
 * A PATH with a `gh` that is logged in to some hosts, and an `ssh` that knows the alias `work-alias`.
 * Like the real one, this gh prefers a token from the environment, whichever host it is asked about.
 */
export function standIns(folder: string, logins: Record<string, string>): string {
  const programs = {
    'bin/gh': `#!/bin/sh
echo "$*" >> '${folder}/asked'
[ "$1 $2 $3" = 'auth token --hostname' ] || exit 2
given=$GH_TOKEN$GITHUB_TOKEN$GH_ENTERPRISE_TOKEN$GITHUB_ENTERPRISE_TOKEN
[ -z "$given" ] || exec echo "$given"
case $4 in
${Object.entries(logins)
  .map(([host, token]) => `${host}) echo ${token};;`)
  .join('\n')}
*) echo "no oauth token found for $4" >&2; exit 1;;
esac
`,
    'bin/ssh': '#!/bin/sh\n[ "$2" = work-alias ] && set -- -G github.com\nprintf "user git\\nhostname %s\\n" "$2"\n',
  };
  plant(folder, programs);
  for (const path of Object.keys(programs)) chmodSync(join(folder, path), 0o755);
  return [join(folder, 'bin'), process.env.PATH].join(delimiter);
}
