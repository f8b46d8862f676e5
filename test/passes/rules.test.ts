import { describe, expect, it } from 'vitest';
import { readMarker } from '../../src/core/passes/marker.js';
import { readMessage } from '../../src/core/passes/message.js';
import { afterPass, startTally } from '../../src/core/passes/passes.js';

const more = (max?: number) => `<!-- high-agency:continue${max === undefined ? '' : ` max=${max}`} -->`;

type Pass = [message: string, tree: string, cause?: string];

/** Plays an agent until the rules stop it. */
function play(agent: (pass: number) => Pass, most = 8) {
  let tally = startTally({ tree: 'start' });
  const granted = [];
  for (let pass = 1; ; pass++) {
    const [message, tree, cause] = agent(pass);
    const ruling = afterPass(tally, readMessage(message), { tree, failure: cause && { text: cause, cause } }, most);
    if ('end' in ruling) return { passes: pass, end: ruling.end, granted };
    tally = ruling.tally;
    granted.push(ruling.next);
  }
}

describe('the marker', () => {
  it.each([
    [more(), { max: undefined }],
    [`Done so far.\n${more(5)}\n\n`, { max: 5 }],
    ['<!--HIGH-AGENCY:Continue   max=0-->', { max: 1 }],
    [`${more(3)} and more`, undefined],
    [`\`\`\`\n${more(3)}\n\`\`\``, undefined],
    [more(-1), undefined],
    ['<!-- high-agency:continue max = 3 -->', undefined],
  ])('in %j is %j', (message, marker) => expect(readMarker(message)).toEqual(marker));
});

describe('the limit', () => {
  it.each([
    ['is 3 further passes by default', () => undefined, 8, 4],
    ['is set by the first marker', () => 5, 8, 6],
    ['is at most 8', () => 99, 8, 9],
    ['is 12 where the user allows it', () => 99, 12, 13],
    ['is none where the user allows none', () => 3, 0, 1],
    ['cannot be raised later', (pass) => (pass === 1 ? 2 : 8), 8, 3],
    ['can be lowered later', (pass) => (pass === 1 ? 8 : 2), 8, 3],
    ['is kept by a later marker with no number', (pass) => (pass === 1 ? 6 : undefined), 8, 7],
  ])('%s', (_, max, most, passes) => {
    expect(play((pass) => [more(max(pass)), `tree ${pass}`], most)).toMatchObject({ passes, end: 'limit' });
  });

  it('covers failed verification too', () => {
    const { passes, granted } = play((pass) => ['Done.', `tree ${pass}`, `cause ${pass}`]);
    expect(passes).toBe(4);
    expect(granted.map(({ failure }) => failure)).toEqual(['cause 1', 'cause 2', 'cause 3']);
  });

  it('is not raised by a first marker in a pass that was announced as the last', () => {
    expect(play((pass) => [pass < 4 ? 'Done.' : more(8), `tree ${pass}`, `cause ${pass}`]).passes).toBe(4);
  });
});

describe('the progress gate', () => {
  it.each<[string, (pass: number) => Pass, number]>([
    ['no change', () => [more(8), 'start'], 1],
    ['flipping between two states', (pass) => [more(8), pass % 2 ? 'a' : 'b'], 3],
    ['flipping while claiming success', (pass) => ['Done.', pass % 2 ? 'a' : 'b', `cause ${pass % 2}`], 3],
    ['a new diagnosis every time', (pass) => [`Diagnosis: theory ${pass}\n${more(8)}`, 'start'], 2],
    ['an old diagnosis', (pass) => [`Diagnosis: the cache\n${more(8)}`, pass === 1 ? 'start' : 'a'], 3],
    ['one tree whose tests turn green, once', (pass) => [more(8), 'a', pass === 1 ? 'red' : undefined], 3],
  ])('stops %s', (_, agent, passes) => expect(play(agent)).toMatchObject({ passes, end: 'stalled' }));
});

describe('failures', () => {
  it('with one cause force a reassessment after two, and stop at three', () => {
    const { passes, end, granted } = play((pass) => ['Done.', `tree ${pass}`, 'the same']);
    expect({ passes, end }).toEqual({ passes: 3, end: 'repeated' });
    expect(granted.map(({ reassess }) => reassess)).toEqual([false, true]);
  });

  it('are not counted while the agent says that it has not finished', () => {
    const agent = (pass): Pass => (pass < 6 ? [more(8), `tree ${pass}`, 'red'] : ['Done.', 'last']);
    expect(play(agent)).toMatchObject({ passes: 6, end: 'done' });
  });

  it('give way to a blocker, as does a marker', () => {
    expect(play(() => [`NEEDS_INPUT\nquestion: Which?\n${more()}`, 'a', 'red'])).toMatchObject({
      passes: 1,
      end: 'blocked',
    });
  });
});
