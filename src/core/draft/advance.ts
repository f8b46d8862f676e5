import { type Effect, type Move, record, type Step, step } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { count, oneLine, quote } from '../text.js';
import { about, askFor, forgetErrands } from '../work/errand.js';
import { epicParts } from './bodies.js';
import { draftBrief } from './brief.js';
import { type Outline, readOutline } from './outline.js';
import { type Draft, draftsUnderWay, LIMITS, noteDraft, roundKey } from './record.js';
import { rehearse } from './rehearse.js';
import { whyNoPlanning } from './request.js';
import { slotsOf } from './slots.js';
import { openStubs } from './stubs.js';

const FAULTS = { kept: 12, length: 300 };

function nameOf({ source }: Draft): string {
  return source ? `the draft for #${source}` : 'the draft of an idea';
}

function end({ now }: Snapshot, id: string, draft: Draft, text: string, failed?: string): Effect[] {
  const keys = Array.from({ length: draft.round + 1 }, (_, round) => roundKey(id, round));
  return [
    ...(draft.source && text ? [{ kind: 'tellDraft', id, issue: draft.source, text } as const] : []),
    noteDraft(id, { faults: undefined, ended: { at: now, failed } }),
    ...forgetErrands(keys),
  ];
}

function giveUp(snapshot: Snapshot, id: string, draft: Draft, reason: string): Step {
  const [epic] = draft.numbers;
  const left = epic ? `What was filed is under #${epic}.` : 'No issue was created.';
  const text = `The draft was given up: ${reason}. ${left} Comment \`/plate draft\` with more detail to try again.`;
  return step(draft.source, `Gave up ${nameOf(draft)}: ${reason}.`, ...end(snapshot, id, draft, text, reason));
}

/** One issue a step, since each needs the numbers of those before it. The last step lists them and asks for the plan. */
function fileNext(snapshot: Snapshot, id: string, draft: Draft, outline: Outline): Step {
  const { numbers, source, adopts } = draft;
  const numberOf = (place: number): number => numbers[place] ?? 0;
  const slots = slotsOf(outline);
  const slot = slots[numbers.length];
  if (slot?.as === 'epic' && adopts && source) {
    const adopt: Effect = { kind: 'adoptEpic', issue: source, ...epicParts(outline) };
    return step(source, undefined, adopt, noteDraft(id, { numbers: [source] }));
  }
  if (slot) {
    const origin = slot.as === 'epic' && source ? `Drafted from #${source}.\n\n` : '';
    return step(source, undefined, {
      kind: 'fileDraft',
      id,
      slot: numbers.length,
      as: slot.as,
      title: slot.title,
      body: origin + slot.body(numberOf),
      labels: slot.as === 'trace' ? ['designed'] : [],
      parent: slot.parent === undefined ? undefined : numberOf(slot.parent),
      blockers: slot.blockers.map(numberOf),
    });
  }
  const epic = numberOf(0);
  const listing = slots.flatMap(({ lists }, place): Effect[] => {
    const lines = lists.map(([line, child]): [string, number] => [line, numberOf(child)]);
    return lines.length > 0 ? [{ kind: 'numberLines', issue: numberOf(place), lines }] : [];
  });
  const features = outline.features.length;
  const made = `Epic #${epic}, with ${count(features, 'Feature')} and ${count(slots.length - features - 1, 'Trace')}`;
  const stubs = openStubs(snapshot.ledger, snapshot.drafting?.stubs ?? []).flatMap(({ effects }) => effects);
  const more = stubs.length > 0 ? `, and opened ${count(stubs.length, 'stub')} from the Goals` : '';
  const text = adopts ? '' : `Drafted ${made}. Read its plan, then comment \`/plate go #${epic}\` to have it built.`;
  const track = record({ kind: 'epic', issue: epic, set: { drafted: numbers, shown: undefined } });
  return step(source, `Drafted ${made}${more}.`, ...listing, ...stubs, track, ...end(snapshot, id, draft, text));
}

/** A draft's next move: ask the agent, send its answer back, file an issue, or end. */
export function advance(snapshot: Snapshot, id: string, draft: Draft): Move {
  const { round, faults = [], source } = draft;
  const [idea, message] = [0, round - 1].map((nth) => snapshot.answers.get(roundKey(id, nth))?.message);
  if (idea === undefined) return giveUp(snapshot, id, draft, 'it has waited a week, or its idea has been deleted');
  const stop = whyNoPlanning(snapshot);
  if (stop) return about(stop, nameOf(draft));
  const brief = draftBrief(idea, round > 1 ? { message: message ?? '', faults } : undefined);
  const key = roundKey(id, round);
  const progress = askFor(snapshot, { key, kind: 'draft', what: nameOf(draft), brief, issue: source });
  if (progress.is === 'unanswered') return giveUp(snapshot, id, draft, progress.reason);
  if (progress.is !== 'answer') return progress;

  const answer = readOutline(progress.answer.message);
  if ('unclear' in answer) return giveUp(snapshot, id, draft, `the agent asks ${quote(answer.unclear, 400)}`);
  // Once filing has begun it is finished, whatever has happened to the target since.
  const begun = draft.numbers.length > 0;
  const found = 'faults' in answer ? answer.faults : begun ? [] : rehearse(answer, snapshot.drafting?.tree);
  if ('features' in answer && found.length === 0) return fileNext(snapshot, id, draft, answer);
  const kept = found.slice(0, FAULTS.kept).map((fault) => oneLine(fault, FAULTS.length));
  if (round >= LIMITS.rounds) {
    const last = kept.slice(0, 3).map((fault) => quote(fault, FAULTS.length));
    return giveUp(snapshot, id, draft, `${round} answers failed the pre-flight, the last with ${last.join(', ')}`);
  }
  const says = `Sent ${nameOf(draft)} back to the agent with ${count(found.length, 'finding')}.`;
  return step(source, says, noteDraft(id, { round: round + 1, faults: kept }));
}

export function advanceDrafts(snapshot: Snapshot): Move[] {
  return draftsUnderWay(snapshot.ledger).map(([id, draft]) => advance(snapshot, id, draft));
}
