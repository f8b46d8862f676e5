// How time and memory grow from a usual size to ten times that. Linear is 10×, and quadratic 100×.
import { ledgerBlock, formatLedger, parseLedger } from '../../src/core/ledger/format.js';
import { emptyLedger } from '../../src/core/ledger/ledger.js';
import { readJunit } from '../../src/core/proof/junit.js';
import { readOutput } from '../../src/core/proof/output.js';
import { testSources } from '../../src/core/proof/source/declared.js';
import { planOf } from '../../src/core/schedule/plan.js';
import { dashboard } from '../../src/report/dashboard.js';
import { unzipResult } from '../../src/store/result-files.js';
import { zipSync } from 'fflate';
import { randomBytes } from 'node:crypto';
import { epicOf, feature } from '../core/issues.js';
import { outcome } from '../fuzz/reading.js';
import { type Reader, READERS } from '../fuzz/readers.js';
import { eventsOf, PROVIDERS, relayed, streamOf } from '../fuzz/streams.js';
import { withTraces } from '../ledger/written.js';
import { days } from '../ledger/year.js';
import { Model } from '../properties/model.js';
import { awkwardIn } from './awkward.js';
import { type Cost, costOf, timeOf } from './cost.js';
import type { Row } from './row.js';

/** Twice linear. Costs under the floor are mostly noise, and count as the floor. */
const [MOST, FLOOR] = [20, { ms: 2, bytes: 200_000 }];
/** A tenth of the largest body that GitHub takes. */
const BODY = 6500;

/** Prepares an input of a size, and gives the work that is measured. */
type Sized = (size: number) => () => unknown;
type Growth = { usual: Cost; large: Cost };

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const ratio = ({ usual, large }: Growth, of: keyof Cost) => large[of] / Math.max(usual[of], FLOOR[of]);
const worst = (growth: Growth) => Math.max(ratio(growth, 'ms'), ratio(growth, 'bytes'));
const kB = (bytes: number) => `${(bytes / 1000).toFixed(1)} kB`;

async function growthOf(sized: Sized, size: number): Promise<Growth> {
  const large = await costOf(sized(10 * size), 3);
  return { large, usual: await costOf(sized(size), 3) };
}

function row(measure: string, growth: Growth): Row {
  const { usual, large } = growth;
  const time = `${usual.ms.toFixed(1)} to ${large.ms.toFixed(1)} ms`;
  const memory = `${(usual.bytes / 1e6).toFixed(1)} to ${(large.bytes / 1e6).toFixed(1)} MB allocated`;
  return { measure, target: `At most ${MOST}× each`, measured: `${time}; ${memory}`, met: worst(growth) <= MOST };
}

const features = (count: number, traces: number) =>
  times(count, (index) =>
    feature(
      2 + index,
      1000 * (index + 1),
      times(traces, (nth) => ({ areas: [`src/${index}/${nth}.js`] })),
    ),
  );

const planning = (all: ReturnType<typeof features>) => () => planOf(epicOf(...all));

const USUAL: [string, number, Sized][] = [
  ['Reading and planning an Epic of 50 and 500 Traces', 5, (count) => planning(features(count, 10))],
  ['Reading and planning one Feature of 10 and 100 Traces', 10, (traces) => planning(features(1, traces))],
  [
    'Deciding the first tick of an Epic of 50 and 500 Traces',
    5,
    (count) => {
      const all = features(count, 10);
      return () => {
        const model = new Model(epicOf(...all));
        return dashboard(model.snapshot(), model.tick());
      };
    },
  ],
  [
    'Writing and reading a ledger of 100 and 1,000 Traces',
    100,
    (traces) => {
      const ledger = withTraces(emptyLedger(), traces);
      return () => parseLedger(formatLedger(ledger), 'the ref');
    },
  ],
  [
    'Unpacking a result of 5 and 50 MB',
    5e6,
    (bytes) => {
      const zip = zipSync({ 'changes.bundle': randomBytes(bytes) }, { level: 0 });
      return () => unzipResult(zip);
    },
  ],
  [
    'A JUnit report of 2,000 and 20,000 tests',
    2000,
    (tests) => {
      const xml = `<testsuite>${times(tests, (nth) => `<testcase name="adds ${nth}" classname="a.Cart"/>`).join('\n')}</testsuite>`;
      return () => readJunit(xml);
    },
  ],
  [
    'Output with 2,000 and 20,000 failures',
    2000,
    (tests) => {
      const output = times(tests, (nth) => `not ok ${nth} - a${nth}\n--- FAIL: b${nth}`).join('\n');
      return () => readOutput(output);
    },
  ],
  [
    'A test file of 200 and 2,000 tests',
    200,
    (tests) => {
      const text = times(tests, (nth) => `test('adds ${nth}', () => { expect(add(${nth})).toBe(1); });`).join('\n');
      return () => testSources(new Map([['a.test.js', { mode: '100644', text }]]));
    },
  ],
  [
    "A provider's event of 1 and 10 MB, in pieces of 1 kB",
    1e6,
    (bytes) => {
      const [protocol, wire] = PROVIDERS[0]!;
      const stream = streamOf(eventsOf(wire, 'a'.repeat(bytes)).map((event) => JSON.stringify(event)));
      return () => relayed(protocol, stream, [1000]);
    },
  ],
];

/** Tries every awkward input at the usual size, and follows the three slowest to ten times that. */
async function awkwardest(reader: Reader): Promise<(Growth & { name: string })[]> {
  const tried = [];
  for (const { name, at } of awkwardIn(reader.samples[0]!, 4)) {
    const sized: Sized = (size) => outcome.bind(undefined, reader, at(size));
    const once = timeOf(sized(BODY));
    // What is slow twice is not merely being compiled.
    tried.push({ name: `${reader.name}, ${name}`, sized, ms: once > 5 * FLOOR.ms ? timeOf(sized(BODY)) : once });
  }
  const grown = [];
  for (const { name, sized } of tried.sort((a, b) => b.ms - a.ms).slice(0, 3))
    grown.push({ name, ...(await growthOf(sized, BODY)) });
  return grown;
}

function ledgerRows(): Row[] {
  const year = [...days(365)].map(({ ledger }) => ledger);
  const peak = Math.max(...year.map((ledger) => Buffer.byteLength(ledgerBlock(ledger))));
  const busy = withTraces(year.at(-1)!, 500);
  const body = Buffer.byteLength(dashboard({ ...new Model(epicOf(...features(50, 10))).snapshot(), ledger: busy }, []));
  const target = 'Within 65,536 characters';
  return [
    {
      measure: "The Discussion's ledger, at its largest in a simulated year",
      target,
      measured: kB(peak),
      met: peak < 65_536,
    },
    {
      measure: 'The Discussion after that year, with 500 Traces in flight',
      target,
      measured: `${kB(body)}; ${kB(formatLedger(busy).length)} in the ref`,
      met: body < 65_536,
    },
  ];
}

export async function measure(): Promise<Row[]> {
  const rows = [];
  for (const [name, size, sized] of USUAL) rows.push(row(name, await growthOf(sized, size)));
  const awkward = [];
  for (const reader of READERS) awkward.push(...(await awkwardest(reader)));
  const [slowest] = awkward.toSorted((a, b) => b.large.ms - a.large.ms);
  // The steepest, and any other that misses.
  const steep = awkward
    .toSorted((a, b) => worst(b) - worst(a))
    .filter((one, index) => index === 0 || worst(one) > MOST);
  return [
    ...rows,
    ...steep.map((one) => row(`The steepest awkward input of 6,500 and 65,000 characters: ${one.name}`, one)),
    row(`The slowest awkward input: ${slowest!.name}`, slowest!),
    ...ledgerRows(),
  ];
}
