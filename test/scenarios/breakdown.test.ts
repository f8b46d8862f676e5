import { expect, it } from 'vitest';
import { epicBody } from '../fixtures/specs.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

it("ticks each finished Feature in its Epic's Feature Breakdown, and changes nothing else", async () => {
  const features = [2, 3, 4].map((number) => ({ number, traces: [number + 8], delivery: 'trunk' as const }));
  const story = await Story.begin({ features });
  const { writer } = story.github;
  const body = (box: string) =>
    `${epicBody()}\n## Feature Breakdown\n\n* [${box}] Cart #2\n* [${box}] Pay #3, blocked by #2\n* [ ] Dropped #4\n\n## Risks\n\n- [ ] Watch #2\n`.replaceAll(
      '\n',
      '\r\n',
    );
  writer.updateIssue(EPIC, { body: body(' ') });
  for (const issue of [12, 4]) writer.updateIssue(issue, { state: 'closed', state_reason: 'not_planned' });
  await story.run();
  expect(writer.issue(EPIC)).toMatchObject({ state: 'closed', body: body('x') });
  await story.expectAtRest();
});
