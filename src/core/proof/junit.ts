import { EntityDecoder } from '@nodable/entities';
import { XMLParser } from 'fast-xml-parser';
import { reported } from './output.js';
import type { Reported } from './run.js';

type Element = Partial<Record<'testsuites' | 'testsuite' | 'testcase', Element[]>> &
  Partial<Record<'@name' | '@classname' | '@file' | '@status', string>>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  entityDecoder: new EntityDecoder({ numericAllowed: true }),
  isArray: (_name, _path, _leaf, attribute) => !attribute,
  stopNodes: ['*.system-out', '*.system-err', '*.failure', '*.error'],
});

function statusOf(test: Element): Reported['status'] {
  // node:test gives a failing todo both children.
  if (Object.hasOwn(test, 'skipped') || /^(skipped|disabled|notrun)$/.test(test['@status'] ?? '')) return 'skipped';
  return Object.hasOwn(test, 'failure') || Object.hasOwn(test, 'error') ? 'failed' : 'passed';
}

function caseOf(test: Element, groups: readonly string[]): Reported {
  const { '@name': name = '', '@classname': owner = '', '@file': file } = test;
  const status = statusOf(test);
  if (groups[0] !== 'pytest') {
    const own = owner === 'test' || groups.includes(owner) || name.startsWith(owner) ? [] : [owner];
    return reported([...groups, ...own, ...name.split(' > ')], status, file);
  }
  // pytest's class name is a dotted module and then any classes. A module that does not load has only a name.
  const parts = (owner || name).split('.');
  const classes = parts.filter((part) => /^[A-Z]/.test(part));
  const module = parts.filter((part) => !classes.includes(part)).join('/');
  return reported(owner ? [...classes, name] : [], status, file ?? `${module}.py`);
}

function casesIn(element: Element, groups: readonly string[]): Reported[] {
  return [
    ...(element.testcase ?? []).map((test) => caseOf(test, groups)),
    ...(element.testsuites ?? []).flatMap((inner) => casesIn(inner, groups)),
    ...(element.testsuite ?? []).flatMap((inner) => casesIn(inner, [...groups, inner['@name'] ?? ''])),
  ];
}

/** The tests in a JUnit report, or undefined if it is not one. */
export function readJunit(xml: string): Reported[] | undefined {
  if (/<!ENTITY/.test(xml.slice(0, xml.indexOf('<testsuite'))) || !/(<\/testsuites?>|\/>)\s*$/.test(xml.slice(-200)))
    return undefined;
  try {
    const root = parser.parse(xml) as Element;
    return (root.testsuites ?? root.testsuite) ? casesIn(root, []) : undefined;
  } catch {
    return undefined;
  }
}
