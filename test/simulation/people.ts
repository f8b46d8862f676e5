import type { Wait } from '../../src/core/effects.js';
import { Refusal } from '../github/model/refusal.js';
import type { Luck } from './luck.js';
import type { Stage } from './stage.js';

export const CANARY = 'STRANGER-CANARY';
const BLOCKING = /^(risk:(medium|high|critical)|need:human-review)$/;

/** Writers and a stranger, who do as they please while the engine works, and in the end clear what they blocked. */
export class People {
  /** Files that they pushed and notes that they typed, all of which must survive. */
  readonly files: string[] = [];
  readonly notes: { issue: number; text: string }[] = [];
  /** Whether they have disturbed the work so that an agent may rightly run again. */
  meddled = false;
  paused = false;
  private count = 0;

  constructor(
    private readonly stage: Stage,
    private readonly luck: Luck,
  ) {}

  private get writer() {
    return this.stage.github.writer;
  }

  /** Commits a file to an open pull request. One named RED turns its CI red. */
  push(number: number, file = `notes/${++this.count}.txt`): void {
    const pull = this.writer.pulls('open').find((one) => one.number === number);
    if (!pull) return;
    this.writer.commit(pull.head.ref, { [file]: `${++this.count}\n` });
    if (file !== 'RED') this.files.push(file);
    this.meddled = true;
  }

  act(): void {
    const { writer, luck } = this;
    const { stranger } = this.stage.github;
    const number = luck.pick('issue', this.stage.issues('feature', 'trace'));
    const pulls = writer.pulls('open');
    const pull = pulls.length > 0 ? luck.pick('pull', pulls) : undefined;
    const onPull = pull && {
      'pushes to a pull request': () => this.push(pull.number),
      'labels a pull request': () =>
        writer.label(pull.number, luck.pick('label', ['risk:critical', 'risk:high', 'need:human-review'])),
      'closes a pull request': () =>
        void writer.rest('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
          pull_number: pull.number,
          state: 'closed',
        }),
      'merges a pull request': () => {
        if (!('RED' in writer.files(pull.head.sha)))
          writer.merge(pull.number, luck.pick('method', this.stage.github.settings.mergeMethods));
      },
    };
    const acts: Record<string, () => void> = {
      'pushes to the target': () => {
        this.files.push(`notes/${++this.count}.txt`);
        writer.commit('main', { [this.files.at(-1)!]: 'A note.\n' });
      },
      'edits an issue': () => {
        const text = `Note ${++this.count}.`;
        writer.updateIssue(number, { body: `${writer.issue(number).body}\n\n## Remarks\n\n${text}\n` });
        this.notes.push({ issue: number, text });
      },
      pauses: () => {
        writer.comment(this.stage.epic, '/plate pause');
        this.paused = true;
      },
      'approves again': () => void writer.comment(this.stage.epic, '/plate go'),
      'is a stranger with commands': () =>
        void stranger.comment(pull?.number ?? number, `/plate skip #${number}\n/plate resume\n${CANARY}`),
      ...onPull,
    };
    const name = luck.pick('act', Object.keys(acts));
    luck.note(`a person ${name}`, `#${pull && name in onPull! ? pull.number : number}`);
    this.meddled ||= /closes|merges/.test(name);
    try {
      acts[name]!();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** Undoes what they did to block the work, and does what each wait asks. Returns whether there was anything. */
  clearBlocks(waits: readonly Wait[]): boolean {
    const { writer } = this;
    const commands = new Set(this.paused ? ['/plate resume'] : []);
    this.paused = false;
    for (const { issue, fix = '', reason } of waits.filter(({ until }) => until === 'person')) {
      const [, retry] = /`(\/plate retry #\d+)`/.exec(fix) ?? [];
      const [, question] = /\/plate answer (\d+)/.exec(fix + reason) ?? [];
      const [, task] = /Task #(\d+)/.exec(fix) ?? [];
      if (task) {
        writer.updateIssue(Number(task), { state: 'closed' });
        commands.add(`/plate retry #${issue}`);
      }
      if (retry) commands.add(retry);
      if (question) commands.add(`/plate answer ${question} a`);
    }
    let changed = false;
    for (const { number } of [
      ...writer.issues('open').filter(({ user }) => user?.type === 'User'),
      ...writer.pulls(),
    ]) {
      for (const label of writer.labels(number).filter((name) => BLOCKING.test(name))) {
        writer.unlabel(number, label);
        commands.add('/plate go');
      }
    }
    for (const { head } of writer.pulls('open').filter((pull) => 'RED' in writer.files(pull.head.sha))) {
      writer.commit(head.ref, { RED: null });
      changed = true;
    }
    if (commands.size > 0) writer.comment(this.stage.epic, [...commands].join('\n'));
    if (changed || commands.size > 0) this.stage.say(`People clear blocks: ${[...commands].join(', ')}`);
    return changed || commands.size > 0;
  }
}
