import type { PlanView } from './control/plan-view.js';
import type { DraftWrite } from './draft/record.js';
import type { Entry } from './ledger/entries.js';
import type { Item, Repair, Saved, Trouble } from './ledger/item.js';
import type { WorkKind } from './ledger/ledger.js';
import type { ProcedureWrite } from './procedures/writes.js';
import type { QuestionsView } from './questions/asking.js';
import type { Aim, AimItem } from './reaim/aim.js';
import type { Edit } from './reaim/edit.js';
import type { Risk } from './risk/levels.js';
import type { Branch } from './stack/branches.js';
import type { Rules } from './stack/pull.js';
import type { UpkeepWrite } from './upkeep/writes.js';
import type { Dossier } from './work/dossier.js';
import type { Answer, Errand } from './work/errand.js';

/** A write to GitHub. Each can be repeated safely, and each that moves a branch names the commit it expects. */
export type Write =
  | DraftWrite
  | ProcedureWrite
  | { kind: 'reply'; issue: number; to: number; text: string }
  | { kind: 'comment'; issue: number; key: string; text: string }
  | { kind: 'sayGo'; issue: number }
  | { kind: 'showPlan'; view: PlanView }
  | { kind: 'showQuestions'; view: QuestionsView }
  | { kind: 'edit'; issue: number; edits: Edit[] }
  | { kind: 'openTrace'; feature: number; epic: number; key: string; item: AimItem; gherkin: string }
  | { kind: 'retire'; issue: number }
  | { kind: 'audit'; issue: number; aim: Aim }
  | { kind: 'label'; issue: number; add: string[]; remove: string[] }
  | { kind: 'close'; issue: number }
  | { kind: 'handOver'; issue: number; epic: number; reason: string; patch?: string }
  | { kind: 'save'; issue: number; at: string; work: Omit<Saved, 'head'> }
  | {
      kind: 'replay';
      issue: number;
      head: string;
      from?: string;
      onto: string;
      on: string;
      replaces?: string;
    }
  | { kind: 'file'; issue: number; at: string; add: Dossier }
  | { kind: 'dropSaved'; issues: number[] }
  | { kind: 'keepAnswer'; key: string; at: string; answer: Answer }
  | { kind: 'dropAnswers'; keys: string[] }
  | { kind: 'dropArtifacts'; ids: number[] }
  | { kind: 'push'; branch: string; commit: string | null; expected: string | null }
  | { kind: 'openPull'; issue: number; branch: string; base: string; risk: Risk; closes: number[]; below?: number }
  | { kind: 'retarget'; pull: number; base: string }
  | { kind: 'verdict'; commit: string; passed: boolean }
  | { kind: 'approveRun'; run: number }
  | UpkeepWrite
  | { kind: 'rerun'; issue: number; run: number }
  | { kind: 'reopen'; pull: number }
  | { kind: 'dequeue'; pull: number }
  | { kind: 'refuse'; pull: number; key: string; text: string }
  | { kind: 'completes'; pull: number; closes: number[] }
  | { kind: 'link'; issue: number; epic: number; pulls: number[]; key: string }
  | { kind: 'sign'; issue: number; saved: Saved }
  | { kind: 'beginRepair'; issue: number; pull: number; head: string; onto: Branch; trouble: Trouble; top?: string }
  | { kind: 'moveRepair'; issue: number; repair: Repair; saved: Saved; head: string; onto: Branch }
  | { kind: 'merge'; issue: number; pull: number; head: string; method?: Rules['mergeMethod'] };

export type Effect = Write | { kind: 'record'; entry: Entry };

/** Effects that happen in order. If one is refused the rest are dropped, and other steps go on. */
export interface Step {
  is: 'step';
  issue?: number;
  /** One sentence for the log. Housekeeping has none. */
  says?: string;
  effects: Effect[];
  /** The branch that it lands on. Only one such step runs before the branch is read again. */
  lands?: string;
  /** The errand whose hold it records. */
  errand?: Errand;
}

/** Work that is ready, if the budget and the runner limit allow. */
export interface Want {
  is: 'want';
  kind: WorkKind;
  issue: number;
  epic: number;
  base: string;
  on: string;
  covers?: Record<number, string>;
  errand?: Errand;
}

export interface Wait {
  is: 'wait';
  /** Absent when it concerns the whole repository. */
  issue?: number;
  /** What ends it: a person, an event or the schedule, or a few seconds. */
  until: 'person' | 'event' | 'soon';
  /** It may be no more than GitHub's lag, which ends with no event, so it is also looked at again within seconds. */
  doubtful?: boolean;
  /** The budget is what holds it back. */
  throttled?: boolean;
  /** What waits, where that is neither an issue nor the whole engine. */
  what?: string;
  /** The pull request that it keeps from merging, where it is said once. */
  refuses?: number;
  reason: string;
  /** The smallest action that would end it, where it will not end by itself. */
  fix?: string;
}

/** A decision that only a person can make. It becomes a numbered question, and `issue` waits for the answer. */
export interface Doubt {
  is: 'doubt';
  issue: number;
  epic: number;
  /** The same in every tick for as long as it stands. Doubts with one key are one question. */
  key: string;
  text: string;
  options: string[];
  /** Only an option answers it. The first is what "yes" means and the second, if there is one, "no". */
  closed?: boolean;
  /** Gherkin that the question is about. */
  shows?: string;
  /** What an answer changes in the ledger. `choice` is the option that it picks, if it picks one. */
  resolve: (answer: string, choice: number | undefined) => Effect[];
}

export type Move = Step | Want | Wait | Doubt;

export function step(issue: number | undefined, says: string | undefined, ...effects: Effect[]): Step {
  return { is: 'step', issue, says, effects };
}

export function record(entry: Entry): Effect {
  return { kind: 'record', entry };
}

export function note(issue: number, set: Partial<Item>): Effect {
  return record({ kind: 'item', issue, set });
}

export function waitFor(until: 'event' | 'soon', issue: number | undefined, reason: string): Wait {
  return { is: 'wait', issue, until, reason };
}

export function askPerson(issue: number | undefined, reason: string, fix: string): Wait {
  return { is: 'wait', issue, until: 'person', reason, fix };
}
