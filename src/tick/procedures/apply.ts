import { counted } from '../../core/budget/outcomes.js';
import { NEW_ISSUES, roomForIssues } from '../../core/procedures/ending.js';
import { clearFinding, filedAs, fileFinding, type Filing, readFinding } from '../../core/procedures/findings.js';
import type { Finding, Outcome, Proposal } from '../../core/procedures/outcome.js';
import { type CurrentRun, recordOf } from '../../core/procedures/record.js';
import { highest, type Risk } from '../../core/risk/levels.js';
import { quote } from '../../core/text.js';
import { propose } from '../../procedures/propose.js';
import { fit, paragraphs } from '../../report/fit.js';
import { filingSentence } from '../../report/procedure-run.js';
import type { Desk } from './desk.js';

/** Carries out the outcomes of one run, or says what they would do. */
export class Applier {
  readonly lines: string[] = [];
  /** Why GitHub refused each write that it did. */
  readonly refusals: string[] = [];
  /** The keys that this run has already dealt with, and whether each has its issue. */
  private readonly handled = new Map<string, boolean>();

  constructor(
    private readonly desk: Desk,
    private readonly id: string,
    private readonly begun: CurrentRun,
    private readonly risk: Risk,
  ) {}

  get run(): CurrentRun {
    return recordOf(this.desk.snapshot.ledger, this.id).current ?? this.begun;
  }

  private told(refusal: string | undefined, sentence: string | undefined): boolean {
    if (refusal) this.refusals.push(refusal);
    else if (sentence) this.lines.push(sentence);
    return !refusal;
  }

  private async file(filing: Filing, title: string, dry: boolean): Promise<boolean> {
    const last = filing.writes.at(-1);
    if (dry || !last) return this.told(undefined, filingSentence(filing, title, dry));
    const { snapshot } = this.desk;
    const gaps = [
      ...(filing.is === 'new' ? [counted(snapshot, 'gapsFound', title)] : []),
      ...(filing.is === 'cleared' ? [counted(snapshot, 'gapsClosed', title)] : []),
    ];
    const refusal = await this.desk.do(...gaps, ...filing.writes);
    const issue = filing.issue ?? this.run.opened.at(-1) ?? 0;
    const made = !refusal && 'title' in last && readFinding(issue, last.title, last.body, filing.is !== 'cleared');
    if (made) await this.desk.enter(made);
    return this.told(refusal, filingSentence({ ...filing, issue }, title, false));
  }

  private async find(finding: Finding, dry: boolean): Promise<boolean> {
    const { ledger, now } = this.desk.snapshot;
    const filing = fileFinding(await this.desk.filed(), { ...finding, body: fit(finding.body) }, this.id);
    if (dry) return this.file(filing, finding.title, dry);
    const earlier = this.handled.get(finding.key);
    if (earlier !== undefined) return earlier;
    const capped = filing.is === 'new' && roomForIssues(ledger, this.run, now) <= 0;
    const cap = `${NEW_ISSUES.run} new issues a run and ${NEW_ISSUES.day} a day`;
    if (capped) this.lines.push(`Left for a later run, past the cap of ${cap}: ${quote(finding.title)}.`);
    const filed = !capped && (await this.file(filing, finding.title, dry));
    this.handled.set(finding.key, filed);
    return filed;
  }

  private async clear(key: string, dry: boolean): Promise<void> {
    const filed = await this.desk.filed();
    const filing = this.handled.has(key) ? undefined : clearFinding(filed, key);
    if (filing) await this.file(filing, filedAs(filed, key)?.title ?? '', dry);
  }

  private async propose(proposal: Proposal, dry: boolean): Promise<void> {
    const body = paragraphs(
      fit(proposal.body),
      `The procedure \`${this.id}\` keeps this up to date. Close it to decline this change.`,
    );
    const risk = highest([this.risk, proposal.risk ?? 'low']);
    const plan = await propose(this.desk.inspection, { ...proposal, body }, risk);
    if ('task' in plan) await this.find(plan.task, dry);
    else if (dry) this.lines.push(plan.changes ? `Would propose ${quote(proposal.title)}.` : plan.says);
    else this.told(await this.desk.do(...plan.effects), plan.says);
  }

  /** Returns whether all of it is now in place. */
  async apply(
    { report, findings = [], cleared = [], proposals = [], steps = [] }: Outcome,
    dry: boolean,
  ): Promise<boolean> {
    const refused = this.refusals.length;
    this.lines.push(...report);
    let filed = true;
    for (const finding of findings) filed = (await this.find(finding, dry)) && filed;
    for (const key of cleared) await this.clear(key, dry);
    for (const proposal of proposals) await this.propose(proposal, dry);
    for (const step of filed ? steps : [])
      if (dry) this.told(undefined, step.says && `Not applied: ${step.says}`);
      else this.told(await this.desk.take(step), step.says);
    return !dry && filed && this.refusals.length === refused;
  }
}
