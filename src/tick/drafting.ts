import { parseWtf } from '../core/config/config.js';
import type { Command } from '../core/control/commands.js';
import { type Drafting, draftsUnderWay, roundKey, type Source, sourceKey, STUB_LABEL } from '../core/draft/record.js';
import { planningOf } from '../core/draft/request.js';
import { Failure } from '../core/failure.js';
import { markerKey } from '../core/markers.js';
import { kindOf } from '../core/spec/issue.js';
import { childrenOf } from '../core/spec/tree.js';
import { MOST_CHILDREN, readIssues } from '../github/issues.js';
import { readEditors } from '../github/revisions.js';
import { Sweep } from '../github/sweep.js';
import { readFiled } from '../procedures/filed.js';
import type { Inspection } from '../procedures/inspection.js';
import type { Reading } from './introspect.js';

/** Whether only writers have changed an issue's title or body since a command. GitHub's times are whole seconds. */
async function standsAsRead({ world, people }: Reading, issue: number, { at }: Command): Promise<boolean> {
  const [history] = await readEditors(world.github, [issue]);
  const since = history?.filter((edit) => edit.at.slice(0, 19) >= at.slice(0, 19));
  return since !== undefined && (await Promise.all(since.map(({ by }) => people.mayWrite(by)))).every(Boolean);
}

async function readSource(reading: Reading, number: number, command: Command): Promise<Source | undefined> {
  const { world, people, isOurs, repository } = reading;
  const { classification } = parseWtf(repository.wtfConfig);
  const issue = (await readIssues(new Sweep(world.github), [{ number, children: MOST_CHILDREN }], classification)).get(
    number,
  );
  const refuse = (refusal: string): Source => ({ title: '', body: '', bare: false, refusal });
  if (!issue) return undefined;
  if (issue === 'pull') return refuse(`#${number} is a pull request. Comment \`/plate draft\` on an issue.`);
  const { title, body, author, labels, state } = issue;
  const isEpic = kindOf(issue) === 'epic';
  if (isEpic && childrenOf(issue).length > 0)
    return refuse(`#${number} has sub-issues already. \`/plate plan\` shows what it would build.`);
  const byWriter = await people.mayWrite(author);
  // The history is read after the text, so an edit in between shows.
  if (!byWriter && !(await standsAsRead(reading, number, command))) {
    const cause = 'may have been edited since that command by someone without write access';
    return refuse(`#${number} ${cause}. Read it, then comment \`/plate draft\` again.`);
  }
  const isStub = labels.includes(STUB_LABEL) && markerKey(body)?.startsWith('stub-') && (await isOurs(author));
  return { title, body, bare: isEpic && state === 'open' && (byWriter || Boolean(isStub)) };
}

/** A Goals page that cannot be read is the audit's to report, and holds up no draft. */
async function stubsFor(inspection: Inspection): Promise<Drafting['stubs']> {
  const { readStubs } = await import('../procedures/tools/plan-epic.js');
  return readStubs(inspection, () => readFiled(inspection)).catch((error: unknown) => {
    if (error instanceof Failure && error.kind === 'input') return [];
    throw error;
  });
}

/** With no `/plate draft` to handle and no answer to use, this reads nothing. */
export async function readDrafting(reading: Reading, inspection: Inspection): Promise<Drafting> {
  const { ledger, target } = inspection.snapshot;
  const sources = new Map<string, Source>();
  for (const command of reading.once.commands.filter(({ id }) => !ledger.commands[id])) {
    const request = command.requests.find(({ name }) => name === 'draft');
    const source = request && (await readSource(reading, request.subject, command));
    if (source) sources.set(sourceKey(command.id, request.subject), source);
  }
  if (!draftsUnderWay(ledger).some(([id, { round }]) => ledger.errands?.[roundKey(id, round)]?.answer))
    return { sources };
  const stubs = planningOf(inspection.snapshot) === 'stubs' ? await stubsFor(inspection) : undefined;
  return { sources, tree: await reading.specs.pathsOf(target.tree), stubs };
}
