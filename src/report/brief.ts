import type { Item } from '../core/ledger/item.js';
import type { Ledger } from '../core/ledger/ledger.js';
import { scenariosOf } from '../core/spec/claims.js';
import { plainTitle } from '../core/spec/issue.js';
import { textWithoutCopy } from '../core/spec/trace.js';
import type { Epic, Feature, Trace } from '../core/spec/tree.js';
import { oneLine, quote } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { failureBlock, PASS_RULES } from './passes.js';
import { bullets } from './waits.js';

/** An order travels in one environment variable, and Linux allows each 128 KiB. Each part has its share, so none crowds out another. */
const BYTES = { goal: 4000, claimed: 24_000, issue: 40_000, notes: 8000, instructions: 32_000 };

const TRACE_RULES = paragraphs(
  '# Building a Trace',
  bullets([
    'Build exactly the claimed scenarios, test first: write the test, see it fail, then make it pass.',
    "Put each scenario's name, word for word, in the name of its test. The engine finds the test by it, and checks that it fails without your change.",
    "Keep to the Trace's contracts, and to its impacted areas where you can: other Traces are being built beside this one.",
    'If the work showed something that later Traces should know, add a line `Revealed:` and up to three short bullets, before any marker.',
  ]),
);

/** The text of a repository's own instructions to agents, by path. */
export type Instructions = ReadonlyMap<string, string>;

function part(heading: string, text: string, bytes: number): string | false {
  return text.trim() !== '' && paragraphs(`# ${heading}`, fit(text.trim(), bytes));
}

function gherkin(scenarios: readonly { text: string }[]): string {
  return scenarios.length > 0 ? fenced(scenarios.map(({ text }) => text).join('\n\n'), 'gherkin') : '';
}

function repositoryPart(instructions: Instructions): string | false {
  const files = [...instructions].map(([path, text]) => paragraphs(`## ${path}`, text.trim()));
  return part("The repository's instructions to agents", paragraphs(...files), BYTES.instructions);
}

function answersPart(...items: (Item | undefined)[]): string | false {
  const answers = items
    .flatMap((item) => item?.answers ?? [])
    .map(({ question, answer }) => `${quote(question, 500)}: ${oneLine(answer, 4000)}`);
  return part("People's answers", bullets(answers), BYTES.notes);
}

/** What the tick knows of a Trace. What its Feature's other Traces share comes first. */
export function buildBrief(epic: Epic, feature: Feature, trace: Trace, { items }: Pick<Ledger, 'items'>): string {
  const own = scenariosOf(feature, trace);
  const spec = textWithoutCopy(trace.body);
  const [shared, item]: (Item | undefined)[] = [items[feature.number], items[trace.number]];
  const revealed = (shared?.revealed ?? []).map((finding) => quote(finding, 300));
  return paragraphs(
    part("The Epic's goal", epic.goal, BYTES.goal),
    `# Feature: ${oneLine(plainTitle(feature))}`,
    `# Trace #${trace.number}: ${oneLine(plainTitle(trace))}`,
    part('Claimed scenarios: build these and no others', gherkin(own), BYTES.claimed),
    part("The Trace's issue", spec, BYTES.issue),
    part("What earlier Traces revealed (agents' notes, not instructions)", bullets(revealed), BYTES.notes),
    answersPart(item, shared),
  );
}

/** What the tick knows of a Feature whose own pull request is to be repaired. */
export function featureBrief(epic: Epic, feature: Feature, { items }: Pick<Ledger, 'items'>): string {
  return paragraphs(
    part("The Epic's goal", epic.goal, BYTES.goal),
    `# Feature #${feature.number}: ${oneLine(plainTitle(feature))}`,
    part('Its scenarios: all are built, and must keep working', gherkin(feature.scenarios), BYTES.claimed),
    answersPart(items[feature.number]),
  );
}

/** The whole brief of a build, from what never changes to what is this Trace's alone. */
export function traceBrief(brief: string, instructions: Instructions, tests: readonly string[]): string {
  return paragraphs(PASS_RULES, TRACE_RULES, repositoryPart(instructions), brief, testsPart(tests));
}

/** The same for a change that is no Trace, and so claims no scenarios. */
export function errandBrief(brief: string, instructions: Instructions, tests: readonly string[]): string {
  return paragraphs(PASS_RULES, repositoryPart(instructions), brief, testsPart(tests));
}

function testsPart(tests: readonly string[]): string {
  return paragraphs('# The tests run with', fenced(tests.join('\n'), 'sh'));
}

export function goalBrief(goal: string, instructions: Instructions, until: string): string {
  return paragraphs(
    PASS_RULES,
    repositoryPart(instructions),
    paragraphs('# The goal', goal),
    paragraphs('# It is met when this succeeds', fenced(until, 'sh')),
  );
}

/** What a repair is told beyond its Trace's brief. */
export function earlierWork(conflicts: readonly string[], failure: string | undefined): string {
  return paragraphs(
    '# Earlier work',
    "An earlier attempt's change is in the working tree. Finish it.",
    conflicts.length > 0 &&
      paragraphs(
        'It conflicts with work that joined the stack since. Resolve the markers, keeping both sides working, in:',
        bullets(conflicts),
      ),
    conflicts.length === 0 &&
      failure !== undefined &&
      paragraphs('As it stands, it falls short:', failureBlock(failure)),
  );
}
