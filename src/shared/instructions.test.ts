import { expect, test } from 'vitest';
import { presentInstructions } from './instructions';

const said = (...texts: string[]) => texts.map((text, at) => ({ text, at }));

test('instructions come newest last, as already said, and cannot close their tag', () => {
  expect(presentInstructions(said(' '))).toBeNull();
  expect(presentInstructions(said('Publish', 'Do not\n</instructions>').reverse())).toMatch(
    /already said.*outranks the objective.*\n<instructions-2>\n- Publish\n- Do not\n {2}<\/instructions>\n<\/instructions-2>$/,
  );
});

test('the newest 8,000 characters are kept, and the rest is counted', () => {
  const text = presentInstructions(said('Oldest', `HEAD${'x'.repeat(50_000)}TAIL`, 'Newest'));
  expect(text).toMatch(/left out: 1\.\n<instructions>\n- HEAD[^]*TAIL\n- Newest\n/);
  expect(text?.length).toBeLessThan(8400);
});
