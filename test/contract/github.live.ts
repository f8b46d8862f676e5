import { afterAll, beforeAll, expect, it } from 'vitest';
import { contractCases } from './cases.js';
import { probe } from './probes.js';
import { Scratch } from './scratch.js';

let scratch: Scratch | undefined;

beforeAll(async () => void (scratch = await Scratch.open(process.env)));
afterAll(() => scratch?.close());

contractCases(() => scratch!);

it('answers what is unconfirmed', async () => {
  const answers = await probe(scratch!);
  const lines = Object.entries(answers).map(([question, answer]) => `  ${question.padEnd(30)}${answer}\n`);
  process.stdout.write(`\nAnswers for ${scratch!.repository.viewer}:\n${lines.join('')}\n`);
  expect(answers.graphqlResolvesAnyRef).toBeTypeOf('boolean');
});
