import type { FromSchema } from 'json-schema-to-ts';
import { obstaclesTo, type Readiness, whyUnproven } from '../../core/audits/release.js';
import { count, digest, oneLine, quote } from '../../core/text.js';
import { changesSince, lastRelease } from '../../git/releases.js';
import { readCommitChecks, readLabelled } from '../../github/readiness.js';
import { fit, paragraphs } from '../../report/fit.js';
import { listSection } from '../../report/waits.js';
import { fragmentProblems, readFragments } from '../checks/fragments.js';
import type { Tool } from '../tool.js';

const MOST_LISTED = 20;

const args = {
  type: 'object',
  additionalProperties: false,
  properties: {
    blocker_labels: {
      type: 'array',
      maxItems: 20,
      items: { type: 'string', minLength: 1 },
      default: ['release-blocker', 'release:blocker', 'release blocker', 'blocker'],
      description: 'An open issue or pull request with any of these holds up a release.',
    },
  },
} as const;

export const releaseReadiness: Tool<FromSchema<typeof args>> = {
  name: 'plate_release_readiness',
  description: 'Reads CI, blockers, fragments and the changes since the last tag, and says what holds up a release.',
  risk: 'low',
  audit: true,
  args,
  async run(context, { blocker_labels: labels }) {
    const { github, mirror, repository } = context;
    const { target } = repository;
    const [release, checks, blockers, fragments] = await Promise.all([
      lastRelease(mirror, target.oid),
      readCommitChecks(github, target.oid),
      readLabelled(github, labels),
      readFragments(context),
    ]);
    const changes = release && (await changesSince(mirror, release, target.oid));
    const faults = fragmentProblems(fragments).map(({ message }) => message);
    const readiness: Readiness = { checks, blockers, fragments: { ...fragments, faults }, changed: changes?.paths };
    const [obstacles, unproven] = [obstaclesTo(readiness), whyUnproven(readiness)];
    const branch = quote(target.name);
    const breaking = fragments.read.filter((fragment) => fragment.breaking).length;
    const standing = [
      release && changes
        ? `Since ${quote(release.tag)}, ${branch} has ${count(changes.commits, 'new commit')}, changing ${count(changes.paths.length, 'file')}.`
        : `${branch} has no version tag yet.`,
      ...(fragments.used ? [`It has ${count(fragments.total, 'unreleased fragment')}, ${breaking} breaking.`] : []),
    ];
    // Each release has its own issue, so closing one does not silence the next.
    const key = `release-${digest(release?.tag ?? '').slice(0, 10)}`;
    if (obstacles.length === 0) {
      if (unproven) return { report: [...standing, `No obstacle was found, but ${unproven}.`] };
      return { report: [...standing, 'CI passes, and nothing holds up a release.'], cleared: [key] };
    }
    const notes = fragments.read.flatMap(({ summary }) => (summary ? quote(summary) : []));
    const body = paragraphs(
      standing.join(' '),
      ...listSection('In the way', obstacles.slice(0, MOST_LISTED)),
      ...listSection('Fragments', notes.slice(0, MOST_LISTED)),
      ...listSection('Newest changes', changes?.subjects.map((subject) => quote(subject, 120)) ?? []),
    );
    const which = release ? `release after ${oneLine(release.tag, 80)}` : 'first release';
    return {
      report: [...standing, ...obstacles.slice(0, MOST_LISTED)],
      findings: [{ key, title: `[Audit]: The ${which} is not ready`, labels: ['Audit'], body: fit(body, 30_000) }],
    };
  },
};
