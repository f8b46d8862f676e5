import { askPerson, type Wait } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import type { Candidate } from './candidate.js';

const RELABEL = 'Someone with write access must look at it as it is now, then remove `auto-merge` and add it again';

const DEEDS = {
  labelled: 'added `auto-merge`',
  pushed: 'pushed after `auto-merge` was added',
  retargeted: 'changed its base after `auto-merge` was added',
  reopened: 'reopened it after `auto-merge` was added',
};

function whyNoConsent({ pull, consent }: Candidate): Wait | undefined {
  if (consent?.is === 'given' || consent?.is === 'unasked') return undefined;
  if (consent?.is !== 'outsider' && consent?.what !== 'pushes')
    return askPerson(pull.number, 'its recent timeline does not show who added `auto-merge`', `${RELABEL}.`);
  // An approval names a commit, so it says what the label cannot.
  const approved = pull.reviews.some(({ approved, commit }) => approved && commit === pull.head.oid);
  if (consent.is === 'untraced')
    return approved
      ? undefined
      : askPerson(
          pull.number,
          'GitHub does not show who pushed its head, or when',
          'Someone with write access must approve it in a review.',
        );
  const bot = consent.by.endsWith('[bot]') ? ', or name the bot in `engine.bots` in `.plate`' : '';
  return askPerson(
    pull.number,
    `${quote(consent.by)} ${DEEDS[consent.did]}, and is not known to have write access`,
    `${RELABEL}${bot}.`,
  );
}

/** PLATE's guards on the `auto-merge` label, less those that the knob applies to every pull request. */
export function whyLabelFails({ merging }: Snapshot, candidate: Candidate): Wait | undefined {
  const { number, labels, paths } = candidate.pull;
  if (merging?.section === 'present')
    return askPerson(
      number,
      '`auto-merge` counts only where `.plate` sets `autonomy.enabled` to `true`',
      'Add that setting on the default branch.',
    );
  const unwilled = whyNoConsent(candidate);
  if (unwilled) return unwilled;
  const risks = labels.filter((label) => label.startsWith('risk:'));
  if (risks.length !== 1)
    return askPerson(
      number,
      `it has ${risks.length === 0 ? 'no' : 'more than one'} \`risk:\` label`,
      'Give it exactly one of `risk:low`, `risk:medium` and `risk:high`.',
    );
  return paths?.includes('README.md')
    ? askPerson(number, 'it changes `README.md`, which `auto-merge` does not cover', 'Review and merge it by hand.')
    : undefined;
}
