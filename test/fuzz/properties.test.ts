import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { PROPERTIES } from './properties.js';
import { READERS } from './readers.js';

// JSON5 warns of every line separator that it meets in a string.
vi.spyOn(console, 'warn').mockReturnValue();

it.each(PROPERTIES)('%s', (_, property) => fc.assert(property, { seed: 1, numRuns: 40 }));

// Otherwise the properties would only ever see a reader give up.
it('starts every reader from a sample that it makes something of', () => {
  for (const { name, samples, read } of READERS) {
    const made = JSON.stringify(read(samples[0]!));
    expect(made, name).toMatch(/\w/);
    expect(made, name).not.toMatch(/^"Its JSON|"faults":\["/);
  }
});
