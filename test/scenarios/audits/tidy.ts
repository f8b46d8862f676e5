import { EXPECTED_LABELS } from '../../../src/core/audits/labels.js';
import { type Setting, Story } from '../story.js';

/** A repository in which no check should find anything. */
export async function tidy(setting: Partial<Setting> = {}): Promise<Story> {
  const story = await Story.begin({ features: [], approved: false, ...setting });
  const { admin } = story.github;
  const present = admin.rest('GET /repos/{owner}/{repo}/labels').map(({ name }) => name.toLowerCase());
  for (const label of EXPECTED_LABELS)
    if (!present.includes(label.name.toLowerCase())) admin.rest('POST /repos/{owner}/{repo}/labels', { ...label });
  story.github.protect({});
  return story;
}
