import { changeOf } from '../core/proof/files.js';
import { harnessOf } from '../core/proof/harness.js';
import { lineageOf } from '../core/proof/lineage.js';
import { weakenedSources } from '../core/proof/weakened.js';
import { Variants } from '../git/variants.js';
import { withTexts } from './proof/trees.js';

/** What a change's text alone shows of tests that were removed, skipped or loosened, or of a narrowed command. */
export async function weakeningIn(
  source: string,
  scratch: string,
  commits: [base: string, changed: string],
  test: string,
): Promise<string[]> {
  const variants = await Variants.open(source, scratch);
  const { before, after, paths } = changeOf(await variants.list(commits[0]), await variants.list(commits[1]));
  const lineage = lineageOf({
    before: await withTexts(variants, before, [{ test }], paths),
    after: await withTexts(variants, after, [{ test }], paths),
    paths,
  });
  return [...weakenedSources(lineage), ...harnessOf(lineage, [test]).problems].map(({ message }) => message);
}
