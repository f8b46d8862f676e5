import { type Evidence, evidenceOf } from '../../core/proof/evidence.js';
import { changeOf } from '../../core/proof/files.js';
import { lineageOf } from '../../core/proof/lineage.js';
import { suitesFor } from '../../core/proof/suites.js';
import { weakenedSources } from '../../core/proof/weakened.js';
import { Variants } from '../../git/variants.js';
import type { Bench } from './bench.js';
import type { Subject } from './prove.js';
import { withTexts } from './trees.js';

/** A pull request is proved against its base, which lacks its own tests. This adds what a repair since `top` did to those. */
export async function withOwnTests(
  bench: Bench,
  { source, commit, settings }: Subject,
  top: string,
  evidence: Evidence,
): Promise<Evidence> {
  const variants = await Variants.open(source, bench.scratch);
  const { before, after, paths } = changeOf(await variants.list(top), await variants.list(commit));
  const suites = suitesFor(settings, paths);
  const [then, now] = [
    await withTexts(variants, before, suites, paths),
    await withTexts(variants, after, suites, paths),
  ];
  const found = weakenedSources(lineageOf({ before: then, after: now, paths })).filter(
    ({ message }) => !evidence.problems.some((known) => known.message === message),
  );
  return found.length > 0
    ? evidenceOf(evidence.tree, { ...evidence, problems: [...evidence.problems, ...found] })
    : evidence;
}
