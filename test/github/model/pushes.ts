import type { Signature } from '../git/formats.js';
import { commitsBetween, isAncestor, walk } from '../git/history.js';
import { editTree, type FileEdits } from '../git/trees.js';
import { demand } from './access.js';
import { emailOf, type Account, type Credential } from './accounts.js';
import { closeByKeywords } from './closing.js';
import { setState } from './issues.js';
import { markMerged, moveHead } from './pulls.js';
import { judgePush } from './push-rules.js';
import { Refusal } from './refusal.js';
import type { Repository } from './repository.js';

/** With no `before` it creates the ref, and with no `after` it deletes it. */
export interface RefUpdate {
  ref: string;
  before?: string;
  after?: string;
}

export const branchOf = (ref: string) => /^refs\/heads\/(.+)/.exec(ref)?.[1];

export function signatureOf(repo: Repository, account: Account): Signature {
  return { name: account.login, email: emailOf(account), time: repo.world.clock.now() };
}

/** Moves refs through the API: all or none, under the same rules as a push. */
export function updateRefs(repo: Repository, by: Credential, updates: RefUpdate[]): void {
  demand(by, repo, 'contents', 'write');
  for (const update of updates) {
    if (update.after) checkNewTarget(repo, update.ref, update.after);
    const rejection = judgePush(repo, by, update);
    if (rejection) throw new Refusal(422, rejection.explanation ?? rejection.reason);
  }
  for (const { ref, after } of updates) repo.git.setRef(ref, after);
  settlePush(repo, by, updates);
}

function checkNewTarget(repo: Repository, ref: string, sha: string): void {
  const wellFormed =
    /^refs(\/[^/.][^/]*){2,}$/.test(ref) && !/[^!-~\u0080-\uffff]|[~^:?*[\\]|\.\.|@\{|\.lock(\/|$)|\.$/.test(ref);
  if (!wellFormed) throw new Refusal(422, `${ref} is not a valid ref name.`);
  if (!repo.git.typeOf(sha)) throw new Refusal(422, 'Object does not exist');
  if ([...repo.git.refs.keys()].some((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`))) {
    throw new Refusal(422, 'Reference update failed');
  }
}

/** All that follows once refs have moved. Refs other than branches and tags have no consequences. */
export function settlePush(repo: Repository, by: Credential, updates: RefUpdate[]): void {
  const moved = updates.filter(({ before, after }) => before !== after);
  for (const update of moved) {
    const { ref, before, after } = update;
    if (after && repo.git.typeOf(after) === 'commit') {
      for (const commit of walk(repo.git, after, repo.published)) repo.published.add(commit.sha);
    }
    if (/^refs\/(heads|tags)\//.test(ref)) repo.world.raise({ name: 'push', repo, by, update });
    if (branchOf(ref) === repo.defaultBranch && before && after) {
      for (const commit of commitsBetween(repo.git, before, after)) closeByKeywords(repo, by, commit.message);
    }
  }
  if (moved.some(({ ref }) => branchOf(ref))) followBranches(repo.parent ?? repo, by);
}

function followBranches(repo: Repository, by: Credential): void {
  for (const pull of repo.openPulls()) {
    const [base, head] = [repo.branch(pull.baseRef), pull.headRepo.branch(pull.headRef)];
    if (base && base !== pull.baseSha && isAncestor(repo.git, pull.headSha, base)) {
      const landed = commitsBetween(repo.git, pull.baseSha, base).find(
        (commit) => commit.parents.indexOf(pull.headSha) > 0,
      );
      markMerged(pull, by, landed?.sha ?? pull.headSha);
    } else if (!base || !head) {
      setState(pull, by, 'closed');
    } else {
      pull.baseSha = base;
      if (head !== pull.headSha) moveHead(pull, by, head);
    }
  }
}

export function commitFiles(
  repo: Repository,
  by: Credential,
  branch: string,
  files: FileEdits,
  options: { message?: string; from?: string },
): string {
  const before = repo.branch(branch);
  const parent = repo.commit(before ?? options.from ?? 'HEAD');
  const author = signatureOf(repo, by.account);
  const message = options.message ?? `Change ${Object.keys(files).join(', ')}`;
  const tree = editTree(repo.git, parent.tree, files);
  const after = repo.git.writeCommit({ tree, parents: [parent.sha], author, committer: author, message });
  repo.signed.add(after);
  updateRefs(repo, by, [{ ref: `refs/heads/${branch}`, before, after }]);
  return after;
}
