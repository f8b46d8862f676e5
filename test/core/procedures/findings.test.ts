import { expect, it } from 'vitest';
import {
  clearFinding,
  type FiledFinding,
  fileFinding,
  type Filing,
  readFinding,
} from '../../../src/core/procedures/findings.js';
import type { Finding } from '../../../src/core/procedures/outcome.js';
import { proposalBranch } from '../../../src/core/procedures/proposals.js';
import { present } from '../../fixtures/present.js';

const FIRST: Finding = {
  key: 'labels --> missing',
  title: 'Two labels are missing',
  body: 'Bug, Epic',
  labels: ['Audit'],
};
const LATER: Finding = { ...FIRST, title: 'One label is missing', body: 'Only Epic' };

function after(
  filing: Filing | undefined,
  edit: Partial<Pick<FiledFinding, 'title' | 'open'>> & { body?: (body: string) => string } = {},
): FiledFinding[] {
  const write = present(filing?.writes.findLast((one) => one.kind === 'openFinding' || one.kind === 'editFinding'));
  const open = edit.open ?? (write.kind === 'openFinding' || write.state === 'open');
  return [present(readFinding(7, edit.title ?? write.title, edit.body?.(write.body) ?? write.body, open))];
}

const file = (filed: FiledFinding[], finding: Finding) => fileFinding(filed, finding, 'drift');
const opened = file([], FIRST);

it('writes nothing for a finding that has not changed, though the browser saved its issue with CRLF', () => {
  const filed = after(opened, { body: (body) => body.replaceAll('\n', '\r\n') });
  expect(filed[0]?.key).toBe(FIRST.key);
  expect(file(filed, FIRST)).toEqual({ is: 'known', issue: 7, writes: [] });
  expect(after(file(filed, LATER))[0]?.body).not.toContain('Bug');
});

it('updates its own part, and keeps what people wrote around it and their title', () => {
  const filed = after(opened, { title: 'Sort out labels', body: (body) => `Mine first.\n${body}\nMine last.` });
  const updated = after(file(filed, LATER));
  expect(updated[0]?.title).toBe('Sort out labels');
  expect(updated[0]?.body).toMatch(/^Mine first\.\n.*\nOnly Epic\n.*\nMine last\.$/s);
  expect(file(updated, LATER).writes).toEqual([]);
  expect(after(file(after(opened), LATER))[0]?.title).toBe(LATER.title);
});

it.each([
  ['edited its part', (body: string) => body.replace('Bug, Epic', 'Bug, Epic (ask Ann)')],
  ['deleted its closing marker', (body: string) => body.replace(/<!-- plate:end.*/, '(ask Ann)')],
])('comments instead, once, when a person has %s', (_, body) => {
  const filing = file(after(opened, { body }), LATER);
  expect(filing.writes[0]).toMatchObject({ kind: 'tellFinding', text: expect.stringContaining('Only Epic') as string });
  expect(file(after(filing), LATER).writes).toEqual([]);
  expect(after(file(after(filing), FIRST))[0]?.body).toContain('(ask Ann)');
});

it('leaves closed what a person closed, unless it is another edition', () => {
  const closed = after(opened, { open: false });
  expect(file(closed, LATER)).toEqual({ is: 'dismissed', issue: 7, writes: [] });
  expect(file(closed, { ...LATER, edition: 'v2' }).is).toBe('new');
});

it('closes a finding that has gone, reopens it if it returns, and yields to a person either way', () => {
  const cleared = clearFinding(after(opened), FIRST.key);
  expect(after(cleared)[0]?.open).toBe(false);
  expect(clearFinding(after(cleared, { open: true }), FIRST.key)).toBeUndefined();
  const returned = file(after(cleared), FIRST);
  expect([returned.is, after(returned)[0]?.open]).toEqual(['reopened', true]);
  expect(file(after(returned, { open: false }), FIRST).is).toBe('dismissed');
});

it("is not fooled by another finding's markers in its text", () => {
  const other = { ...FIRST, key: 'other', body: present(after(opened)[0]).body };
  const filed = after(file([], other));
  expect([file(filed, FIRST).is, file(filed, other).is]).toEqual(['new', 'known']);
});

it('gives every key a branch of its own that git accepts', () => {
  const branches = ['costs', 'a b', 'a-b', 'a/../b.lock', '日本', 'x'.repeat(300)].map(proposalBranch);
  expect(branches[0]).toBe('plate/costs');
  expect(new Set(branches).size).toBe(branches.length);
  for (const branch of branches) expect(branch).toMatch(/^plate\/\w[\w-]{0,90}$/);
});
