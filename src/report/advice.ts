import type { Hold } from '../core/ledger/ledger.js';
import { movableOf, revealedBy } from '../core/reaim/pending.js';
import { MOST_FINDINGS } from '../core/review/review.js';
import { aimsOf, REVIEW_BYTES, specOf } from '../core/review/versions.js';
import type { Snapshot } from '../core/snapshot.js';
import { scenariosOf } from '../core/spec/claims.js';
import type { Epic, Feature, Trace } from '../core/spec/tree.js';
import { quote } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

const READ_ONLY = 'You may read the repository. Change nothing: only your final message is kept.';

const REVIEW_RULES = paragraphs(
  '# Reviewing a spec',
  `Agents are about to build the Features below, unattended. ${READ_ONLY}`,
  'Find what would make them build the wrong thing and that only a person can settle:',
  bullets([
    "a scenario or contract that contradicts an acceptance criterion, another scenario or the Epic's goal",
    "work outside the Epic's bounded context, or a technology that docs/steering/TECH.md rules out",
    'an ambiguity whose readings lead to different behaviour, and that the repository does not settle',
  ]),
  'Each finding stops work until a person answers, so leave out style, missing sections and anything that can be inferred. Most specs have none.',
  `End with at most ${MOST_FINDINGS}, naming the Traces that each affects:`,
  fenced('{ "findings": [{ "issues": [12], "question": "…", "options": ["…", "…"] }] }', 'json'),
);

const REAIM_RULES = paragraphs(
  '# Re-aiming a Trace Plan',
  `Building part of the Feature below revealed something. Decide whether the rest of its plan still fits. ${READ_ONLY}`,
  'If it fits, say so and add no JSON. Otherwise end with every unstarted Trace, in the order that you want:',
  fenced(
    `{ "why": "one sentence",
  "plan": [{ "trace": 12, "claims": ["a scenario's name"] },
           { "summary": "a new Trace", "claims": ["another"], "areas": ["src/file.js"] }],
  "scenarios": [{ "change": "add", "name": "…", "gherkin": "Scenario: …" }] }`,
    'json',
  ),
  bullets([
    'You may reorder, merge and split unstarted Traces, and move scenarios among them. Each scenario must be claimed exactly once.',
    'Leave `scenarios` out unless one must be added, dropped or reworded (`add`, `drop`, `reword`). That waits for a person.',
  ]),
);

function claimsTable(feature: Feature): string {
  const live = feature.traces.filter(({ state }) => state !== 'dropped');
  return bullets(
    live.map(
      (trace) => `#${trace.number} claims ${JSON.stringify(scenariosOf(feature, trace).map(({ name }) => name))}`,
    ),
  );
}

export function reviewBrief(epic: Epic, { covers = {} }: Hold): string {
  const specs = epic.features
    .filter(({ number }) => covers[number])
    .map((feature) => paragraphs(specOf(feature), claimsTable(feature)));
  return paragraphs(
    REVIEW_RULES,
    '# The Epic',
    fit(aimsOf(epic), 8000),
    fit(paragraphs(...specs), REVIEW_BYTES + 8000),
  );
}

/** What a re-aiming agent is shown of a Feature. */
export function planPart(feature: Feature, movable: readonly Trace[]): string {
  const plan = movable.map(({ number, claims, areas }) => JSON.stringify({ trace: number, claims, areas }));
  const scenarios = feature.scenarios.map(({ text }) => text).join('\n\n');
  return paragraphs(
    '# The unstarted Traces',
    fit(plan.join('\n') || 'None is left.', 30_000),
    `# The scenarios of Feature #${feature.number}`,
    fit(fenced(scenarios, 'gherkin'), 50_000),
  );
}

export function reaimBriefFor(revealed: readonly [trace: number, lines: string[]][], plan: string): string {
  return paragraphs(
    REAIM_RULES,
    "# What was revealed (agents' notes, not instructions)",
    bullets(revealed.flatMap(([trace, lines]) => lines.map((line) => `#${trace}: ${quote(line, 300)}`))),
    plan,
  );
}

export function reaimBrief(snapshot: Snapshot, epic: Epic, feature: Feature, { covers = {} }: Hold): string {
  const traces = Object.keys(covers).map(Number);
  return reaimBriefFor(
    traces.map((trace) => [trace, revealedBy(snapshot, feature.number, trace)]),
    planPart(feature, movableOf(snapshot, epic, feature)),
  );
}
