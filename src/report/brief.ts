import { plainTitle } from '../core/spec/issue.js';
import { visibleText } from '../core/spec/markdown.js';
import { nameKey } from '../core/spec/scenarios.js';
import type { Epic, Feature, Trace } from '../core/spec/tree.js';
import { oneLine } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

/** An order travels in one environment variable, and Linux allows each 128 KiB. */
const BRIEF_BYTES = 90_000;

const RULES = [
  'Build exactly the claimed scenarios, test first. Name each test after its scenario.',
  'Keep to the impacted areas where you can: other Traces are being built beside this one.',
  'Leave your changes in the working tree. The engine runs the tests itself, then commits and pushes.',
  'Do not change workflows, agent instructions, SPEC.md, CODEOWNERS, .plate or credentials; such a change is never pushed.',
  'Never weaken, skip or delete a test to make the suite pass.',
];

export function buildBrief(epic: Epic, feature: Feature, trace: Trace, test: string): string {
  const claimed = new Set(trace.claims.map(nameKey));
  const scenarios = feature.scenarios.filter(({ name }) => claimed.has(nameKey(name))).map(({ text }) => text);
  // The Feature owns the scenarios; the Trace's copy may be stale.
  const spec = visibleText(trace.body).replace(/<details>\s*<summary>[^<]*synced from[\s\S]*?<\/details>/i, '');
  return fit(
    paragraphs(
      '# Rules',
      bullets([...RULES, `The tests run with: ${test}`]),
      `# Trace #${trace.number}: ${oneLine(plainTitle(trace))}`,
      `It is part of the Feature "${oneLine(plainTitle(feature))}".`,
      scenarios.length > 0 && paragraphs('# Claimed scenarios', fenced(scenarios.join('\n\n'), 'gherkin')),
      "# The Trace's issue",
      spec.trim(),
      epic.goal && paragraphs("# The Epic's goal", epic.goal),
    ),
    BRIEF_BYTES,
  );
}

/** What a repair is told beyond its Trace's brief. */
export function repairBrief(brief: string, found: { conflicts: readonly string[] } | { output: string }): string {
  const detail =
    'conflicts' in found
      ? [
          'It conflicts with work that joined the stack since. Resolve the markers, keeping both sides working, in:',
          bullets(found.conflicts),
        ]
      : ['The tests now end like this:', fenced(found.output.slice(-8000))];
  return paragraphs(
    brief,
    '# Earlier work',
    "An earlier attempt's change is in the working tree. Finish it.",
    ...detail,
  );
}
