import { quote } from '../text.js';
import { less, within } from './bag.js';
import { type Problem, problem } from './evidence.js';
import { declaredIn, type Lineage, touched } from './lineage.js';
import { titleOf } from './run.js';
import { type Assertion, assertionsIn, valuesOf } from './source/assertions.js';
import type { Declared, TestSource } from './source/declared.js';

export function nameOf(test: { path: string[]; file?: string }): string {
  return quote(titleOf(test)) + (test.file ? ` in ${quote(test.file)}` : '');
}

const ofTest = ({ body, file }: Declared): Assertion[] => assertionsIn(body, file);
const ofHelpers = ({ rest, file }: TestSource): Assertion[] => assertionsIn(rest, file);

/** Names may change freely, and a value may move out to `nearby`. What is demanded may only get stricter. */
function keeps(old: Assertion, now: Assertion, nearby: readonly string[]): boolean {
  const demands = [now.demand, now.demand.replace(/strict/i, '')].map((demand) => demand.toLowerCase());
  const values = within(old.values, now.values) || (within(now.values, old.values) && within(old.values, nearby));
  return demands.includes(old.demand.toLowerCase()) && values && !now.trivial;
}

/** The first old assertion that no candidate keeps. A candidate serves once, unless it is in a shared helper. */
function lost(old: Assertion[], own: Assertion[], shared: Assertion[], nearby: string[]): Assertion | undefined {
  const free = new Set(own);
  const take = (found: Assertion | undefined): boolean => found !== undefined && free.delete(found);
  const find = (was: Assertion, fit: (now: Assertion) => boolean): Assertion | undefined =>
    [...free].find((now) => now.escapes <= was.escapes && fit(now));
  return old
    .filter((was) => !was.trivial && !take(find(was, (now) => now.text === was.text)))
    .find(
      (was) => !take(find(was, (now) => keeps(was, now, nearby))) && !shared.some((now) => keeps(was, now, nearby)),
    );
}

/** A test was split: a new one has one of its assertions, and the inputs too. */
function tookOver(fresh: Declared, old: Declared, was: Assertion): boolean {
  const asserted = ofTest(old).flatMap(({ values }) => values);
  return (
    ofTest(fresh).some(({ text, escapes }) => text === was.text && escapes <= was.escapes) &&
    within(less(valuesOf(old.tokens), asserted), valuesOf(fresh.tokens))
  );
}

function loosened(where: string, assertion: Assertion | undefined): Problem[] {
  if (!assertion) return [];
  const message = `${where} no longer asserts ${quote(assertion.text)}. Restore that, or leave it for a person to approve.`;
  return [problem('loosened', message)];
}

/** What the text of a change shows: tests that are gone, newly switched off, or demand less. */
export function weakenedSources(lineage: Lineage): Problem[] {
  const { old, now } = touched(lineage);
  const heirs = new Set(lineage.heirs.values());
  const fresh = declaredIn(now).filter((test) => !heirs.has(test));
  const [oldHelpers, helpers] = [old.flatMap(ofHelpers), now.flatMap(ofHelpers)];
  const extracted = helpers.filter(({ text }) => !oldHelpers.some((was) => was.text === text));
  const active = fresh.filter(({ marks }) => marks.length === 0);
  const shared = now.flatMap(({ rest }) => valuesOf(rest));

  const judge = (test: Declared): Problem[] => {
    const heir = lineage.heirs.get(test);
    if (!heir) return [problem('removed', `The test ${nameOf(test)} was removed. Restore it.`)];
    const [mark] = less(heir.marks, test.marks);
    if (mark) return [problem('skipped', `The test ${nameOf(heir)} is now marked ${quote(mark)}. Take that off.`)];
    const stayed = ofTest(test).filter((was) => !active.some((other) => tookOver(other, test, was)));
    return loosened(
      `The test ${nameOf(heir)}`,
      lost(stayed, ofTest(heir), extracted, [...valuesOf(heir.tokens), ...shared]),
    );
  };
  // A helper's conditions are counted from the top of its file, where honest additions shift them.
  const anywhere = [...helpers, ...active.flatMap(ofTest)].map((assertion) => ({ ...assertion, escapes: 0 }));
  return [
    ...declaredIn(old).flatMap(judge),
    ...old.flatMap((source) => loosened(quote(source.file), lost(ofHelpers(source), anywhere, [], shared))),
    ...fresh
      .filter(({ marks }) => marks.some((mark) => /^(only|fit|fdescribe)$/.test(mark)))
      .map((test) =>
        problem('skipped', `The test ${nameOf(test)} is marked \`only\`, which skips others. Take that off.`),
      ),
  ];
}
