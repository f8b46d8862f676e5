import { absentIn, expectedPaths } from '../preflight/codebase.js';
import { findingsOf } from '../preflight/findings.js';
import type { Issue } from '../spec/issue.js';
import { readEpic } from '../spec/tree.js';
import { quote } from '../text.js';
import { withNumbers } from './bodies.js';
import type { Outline } from './outline.js';
import type { Drafting } from './record.js';
import { type Slot, slotsOf } from './slots.js';

/** GitHub's limit on a body is 65,536 characters, and the marker and numbers need some. */
const BODY_LENGTH = 60_000;
const KINDS = { epic: 'The Epic', feature: 'Feature', trace: 'Trace' };

const numberOf = (place: number): number => place + 1;

function issueOf(slots: readonly Slot[], slot: Slot): Issue {
  const place = slots.indexOf(slot);
  const lines = slot.lists.map(([line, child]): [string, number] => [line, numberOf(child)]);
  return {
    number: numberOf(place),
    title: slot.title,
    body: withNumbers(slot.body(numberOf), lines),
    state: 'open',
    labels: [slot.as],
    author: '',
    editedAt: '',
    blockers: slot.blockers.map(numberOf).map((number) => ({ name: `#${number}`, number, state: 'open' })),
    children: slots.filter(({ parent }) => parent === place).map((child) => issueOf(slots, child)),
    foreignChildren: [],
  };
}

/** What the pre-flight would find if an outline were filed. Its issues have no numbers yet, so titles name them. */
export function rehearse(outline: Outline, tree: Drafting['tree']): string[] {
  const slots = slotsOf(outline);
  const epic = readEpic(issueOf(slots, slots[0] as Slot), 'staged');
  epic.absent = absentIn(tree, expectedPaths(epic, [epic]));
  const long = slots.flatMap((slot, place) =>
    slot.body(numberOf).length > BODY_LENGTH ? `#${numberOf(place)} is too long for an issue.` : [],
  );
  return [...findingsOf(epic, [epic]).map(({ message }) => message), ...long].map((message) =>
    message.replace(/`[^`]*`|#(\d+)/g, (whole, number: string | undefined) => {
      const slot = slots[Number(number) - 1];
      return slot ? `${KINDS[slot.as]} ${quote(slot.title, 60)}` : whole;
    }),
  );
}
