import { expect, test } from 'vitest';
import { simulate } from './simulate';

test('metric goals keep their promises on 150 seeds', async () => {
  const reached = new Set<string>();
  for (let seed = 1; seed <= 150; seed++) {
    const { violations, tally } = await simulate(seed, undefined, true);
    expect(violations, `npm run simulate -- --seed ${seed} --metric`).toEqual([]);
    for (const kind of tally.keys()) reached.add(kind);
  }
  expect([...reached]).toEqual(
    expect.arrayContaining(['metric kept', 'metric discarded', 'ending complete']),
  );
});

test('one crash at any await or disk write neither loses the best state nor counts a try twice', async () => {
  const hasBothOutcomes = async (seed) => {
    const { tally } = await simulate(seed, 0, true);
    return tally.has('metric kept') && tally.has('metric discarded');
  };
  let seed = 1;
  while (!(await hasBothOutcomes(seed))) expect(++seed).toBeLessThan(100);
  const { points } = await simulate(seed, 0, true);
  for (let point = 1; point <= points; point++)
    expect({ point, violations: (await simulate(seed, point, true)).violations }).toEqual({
      point,
      violations: [],
    });
});
