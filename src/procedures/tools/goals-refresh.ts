import { stateBlock } from '../../core/goals/state-block.js';
import { stateLines, withState } from '../../core/goals/state.js';
import { lastRelease } from '../../git/releases.js';
import { readEpicsIn } from '../../github/epic-states.js';
import { goalsPage } from '../checks/goals.js';
import type { Tool } from '../tool.js';

function tagUrl(repository: string, tag: string): string {
  const escaped = tag.split('/').map((part) => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29'));
  return `${repository}/releases/tag/${escaped.join('/')}`;
}

export const goalsRefresh: Tool<object> = {
  name: 'plate_refresh_goals',
  description: "Proposes the latest release and the Epics' progress for the Goals page, in a block of its own.",
  risk: 'medium',
  args: { type: 'object', additionalProperties: false, properties: {} },
  async run(context) {
    const { github, mirror, isOurs, repository } = context;
    const { target } = repository;
    const page = await goalsPage(context, target);
    if (!page) return { report: ['There is no Goals page to refresh.'] };
    const { path, text, sections } = page;
    if (Object.values(sections).every((section) => section === ''))
      return { report: [`\`${path}\` has none of the usual sections filled in, so it is left alone.`] };
    // Bytes that are not UTF-8 arrive replaced, and writing them back would damage people's text.
    if (text.includes('\uFFFD')) return { report: [], failed: `\`${path}\` is not UTF-8; save it as UTF-8` };
    if (stateBlock(text) === 'broken')
      return {
        report: [],
        failed: `\`${path}\` needs one \`plate:state-begin\` marker and one \`plate:state-end\` after it; restore the pair, or remove both`,
      };
    const [release, delivered, open] = await Promise.all([
      lastRelease(mirror, target.oid),
      readEpicsIn(github, isOurs, 'closed'),
      readEpicsIn(github, isOurs, 'open'),
    ]);
    const { serverUrl, owner, repo } = github.address;
    const home = `${serverUrl}/${owner}/${repo}`;
    const lines = stateLines({
      epics: [...delivered, ...open],
      release: release && { ...release, url: tagUrl(home, release.tag) },
    });
    const refreshed = withState(text, lines);
    if (refreshed === text) return { report: [`\`${path}\` is up to date.`] };
    return {
      report: [`The current state in \`${path}\` is out of date.`],
      proposals: [
        {
          key: 'goals-refresh',
          title: "Bring the Goals page's current state up to date",
          body: `Lists the latest release and the Epics in \`${path}\`. Only the text between its \`plate:state\` markers changes.`,
          base: target.oid,
          change: { files: { [path]: refreshed } },
        },
      ],
    };
  },
};
