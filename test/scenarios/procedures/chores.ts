import { BUILT_INS } from '../../../src/procedures/built-ins.js';
import { type Setting, Story } from '../story.js';

/** A repository with no Epic under way, where only these procedures are on the schedule. */
export function withProcedures(
  procedures: { id: string; [key: string]: unknown }[],
  setting: Partial<Setting> = {},
): Promise<Story> {
  const off = BUILT_INS.map(({ id }) => ({ id, enabled: false }));
  const files = [...off, ...procedures].map(
    (one) => [`.agentic/procedures/${one.id}.json`, JSON.stringify(one)] as const,
  );
  return Story.begin({
    features: [],
    approved: false,
    ...setting,
    autonomy: { schedules_enabled: true, ...setting.autonomy },
    files: { ...Object.fromEntries(files), ...setting.files },
  });
}

let requests = 0;

/** Runs one procedure now, with its errands, and gives its report. */
export async function runNow(story: Story, id: string) {
  const procedure = { id, request: `request-${requests++}` };
  for (;;) {
    const [run] = (await story.tick({ reach: 'requests', procedure })).runs;
    if (run) return run;
    if (story.orders.length === 0) throw new Error(`${id} did not end:\n${story.waits}\n${story.log.join('\n')}`);
    await story.work();
  }
}
