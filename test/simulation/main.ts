import { parseArgs } from 'node:util';
import { simulate } from './simulate';

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '100000' },
    from: { type: 'string', default: '1' },
    seed: { type: 'string' },
    'keep-going': { type: 'boolean', default: false },
  },
});
const [from, count] = values.seed ? [Number(values.seed), 1] : [Number(values.from), Number(values.seeds)];
if (!Number.isInteger(from) || !Number.isInteger(count) || count < 1)
  throw new Error('--seeds, --from and --seed take whole numbers.');

let failed = 0;
let ran = 0;
while (ran < count && (failed === 0 || values['keep-going'])) {
  const seed = from + ran++;
  const { violations, trace } = await simulate(seed);
  if (values.seed) console.log(trace.join('\n'));
  if (violations.length > 0) {
    failed++;
    console.log(`Seed ${seed}: ${violations[0]}. Replay it with: npm run simulate -- --seed ${seed}`);
  }
  if (ran % 10_000 === 0) console.log(`${ran} seeds in ${Math.round(process.uptime())} s`);
}
console.log(`${ran - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
