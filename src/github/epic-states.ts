import { STUB_LABEL } from '../core/draft/record.js';
import type { EpicState } from '../core/goals/state.js';
import { plainTitle } from '../core/spec/issue.js';
import { dayOf } from '../core/time.js';
import { absentOn, type GitHub } from './client.js';
import type { IsOurs } from './comments.js';

const READ = 50;
const SHOWN = 15;

/** The newest Epics that are open, or that were completed, by label or by issue type. Writers' only, and no stubs. */
export async function readEpicsIn(github: GitHub, isOurs: IsOurs, state: 'open' | 'closed'): Promise<EpicState[]> {
  const listings = await Promise.all(
    [{ labels: 'Epic' }, { type: 'Epic' }].map((filter) =>
      // An owner without that issue type answers 422.
      github.rest.issues.listForRepo({ ...github.here, ...filter, state, per_page: READ }).catch(absentOn(422)),
    ),
  );
  const [labelled = [], typed = []] = listings.map((reply) => reply?.data ?? []);
  const all = [...labelled, ...typed.filter(({ type }) => type?.name.toLowerCase() === 'epic')];
  const found: EpicState[] = [];
  for (const issue of [...new Map(all.map((one) => [one.number, one])).values()].sort((a, b) => b.number - a.number)) {
    const dropped = state === 'closed' && (issue.state_reason ?? 'completed') !== 'completed';
    const stub = issue.labels.some((label) => typeof label !== 'string' && label.name?.toLowerCase() === STUB_LABEL);
    if (found.length === SHOWN || issue.pull_request || dropped || stub) continue;
    if (!(await isOurs(issue.user?.login ?? 'ghost'))) continue;
    found.push({
      number: issue.number,
      title: plainTitle(issue),
      url: issue.html_url,
      done: state === 'closed' ? dayOf(issue.closed_at ?? issue.updated_at) : undefined,
      children: issue.sub_issues_summary ?? { total: 0, completed: 0 },
    });
  }
  return found;
}
