import { type ReviewedPull, whyHandsOff } from '../../core/babysit/consent.js';
import { type Remark, remarkOf } from '../../core/babysit/feedback.js';
import { type Babysat, NOT_BABYSAT, pushedIn, readRecord } from '../../core/babysit/record.js';
import { findBabysitComment, readConversation } from '../../github/babysit-comment.js';
import { readBranches } from '../../github/branches.js';
import { type Feedback, readFeedback, readReviewedPulls } from '../../github/threads.js';
import type { Inspection } from '../inspection.js';

export const PULLS_READ = 300;

/** A pull request that may be pushed to, with its open remarks and what we have done there before. */
export interface Visit {
  pull: ReviewedPull;
  branch: string;
  remarks: Remark[];
  record: Babysat;
  /** Our comment, as it stands. */
  shown?: string;
}

export interface Rounds {
  visits: Visit[];
  /** Pull requests with feedback that we keep off, by the reason. */
  spared: Map<string, number[]>;
}

async function visitOf(
  { github, people, isOurs }: Inspection,
  pull: ReviewedPull,
  { threads, comments }: Feedback,
): Promise<Visit | undefined> {
  const steering = new Set<string>();
  for (const { author } of threads.flatMap((thread) => thread.comments))
    if (await people.mayWrite(author)) steering.add(author);
  const remarks = threads.flatMap((thread) => remarkOf(thread, (login) => steering.has(login)) ?? []);
  const ours = await findBabysitComment(comments ?? (await readConversation(github, pull.number)), isOurs);
  const record = ours ? readRecord(ours.body) : NOT_BABYSAT;
  return record && { pull, branch: pull.branch ?? '', remarks, record, shown: ours?.body };
}

/** The newest open pull requests that have feedback or a commit of ours. Those of Epics under way have their own repairs. */
export async function readRounds(inspection: Inspection): Promise<Rounds> {
  const { github, isOurs, repository, snapshot } = inspection;
  const listed = repository.pulls.filter(({ number }) => !snapshot.open.some((own) => own.number === number));
  const pulls = (await readReviewedPulls(github, listed.slice(-PULLS_READ))).filter(
    ({ number, hasFeedback, commits }) => hasFeedback || commits.some(({ message }) => pushedIn(number, message)),
  );
  const spared = new Map<string, number[]>();
  const spare = (why: string, { number, hasFeedback }: ReviewedPull): void => {
    if (hasFeedback) spared.set(why, [...(spared.get(why) ?? []), number]);
  };
  const branches = pulls.some(({ branch }) => branch !== undefined) ? await readBranches(github) : [];
  const open: ReviewedPull[] = [];
  for (const pull of pulls) {
    const branch = branches.find(({ name }) => name === pull.branch);
    const why =
      whyHandsOff(snapshot, pull, {
        trusted: branch === undefined || (await isOurs(pull.author)),
        protected: branch?.protected ?? false,
        carries: repository.pulls.some(({ base, branch: from }) => from !== undefined && base === pull.branch),
      }) ?? (branch?.oid === pull.head ? undefined : 'its branch has just moved, or was not found');
    if (why) spare(why, pull);
    else open.push(pull);
  }
  const feedback = await readFeedback(
    github,
    open.map(({ number }) => number),
  );
  const visits: Visit[] = [];
  for (const [index, pull] of open.entries()) {
    const visit = await visitOf(inspection, pull, feedback[index] ?? { threads: [] });
    if (visit) visits.push(visit);
    else spare('the record in our comment on it is damaged; delete the comment to start afresh', pull);
  }
  return { visits, spared };
}
