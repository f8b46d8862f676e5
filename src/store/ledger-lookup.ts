import { LEDGER_FILE, LEDGER_REF } from '../core/places.js';
import { tryGit } from '../git/git.js';
import type { Mirror } from '../git/mirror.js';
import type { Repository } from '../github/repository.js';

/** The ledger's ref, read by git alone. */
export async function fetchLedger(mirror: Mirror): Promise<Repository['ledger']> {
  const { commit } = (await mirror.list([LEDGER_REF])).find(({ ref }) => ref === LEDGER_REF) ?? {};
  if (!commit) return undefined;
  await mirror.fetchLatest(commit);
  // A commit without the file is a damaged ledger, which its reader reports.
  const { stdout } = await tryGit(await mirror.open(), ['cat-file', 'blob', `${commit}:${LEDGER_FILE}`]);
  return { commit, text: stdout };
}

/**
 * Only git can say that there is no ledger. GitHub does not promise that GraphQL resolves a ref which is neither a
 * branch nor a tag, and it cuts a large file short.
 */
export async function withLedger(mirror: Mirror, repository: Repository): Promise<Repository> {
  return repository.ledger ? repository : { ...repository, ledger: await fetchLedger(mirror) };
}
