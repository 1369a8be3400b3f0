import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Shell } from '../../src/main/system/shell';
import { standingShells } from '../../src/main/system/standing-shells';
import { Random } from '../simulation/random';
import { tellStory } from './story';
import { Violation, World } from './world';

/** A run of this many seeds fails unless it reaches each of the outcomes. */
const SAMPLE = 40;
const OUTCOMES = [
  'the agent committed',
  'reverted a round',
  'restored to the start',
  'undid an undo',
  'an undo was refused',
  "discarded a try beside others' work",
  'killed, and finished by the next start',
  'landed in the folder',
  'landed from a worktree',
  "landed as git's own merge would",
  'landed again',
  'undid landed work, and asked to land again',
  'landed beside another goal',
  'a landing asked about an unsure file',
  'a landing met a conflict',
  'pushed a pull request',
  'removed a worktree',
  'brought the work back to go on',
  'left a file out',
];

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: String(SAMPLE) },
    from: { type: 'string', default: '1' },
    /** Prints its story. If it fails, its files stay. */
    seed: { type: 'string' },
    /** Stops at the first seed that fails. */
    bail: { type: 'boolean', default: false },
  },
});
const [from, count] = values.seed ? [Number(values.seed), 1] : [Number(values.from), Number(values.seeds)];
if (!Number.isInteger(from) || !Number.isInteger(count) || count < 1)
  throw new Error('--seeds, --from and --seed take whole numbers.');

const scratch = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'goalkeeper-property-'));
process.env.TMPDIR = scratch;
process.umask(0o022);

// Every program starts from a shell that stays, since a fork of Node costs several times what git then does.
const startFromShell = standingShells({});
const pipeWith =
  (env: NodeJS.ProcessEnv): Shell['pipe'] =>
  (program, args, options) =>
    startFromShell([program, ...args], { ...options, env: { ...env, ...options.env } });

const reached = new Map(OUTCOMES.map((outcome) => [outcome, 0]));
let [ran, failed] = [0, 0];
// A long run that is told to stop ends its seed, and prints what it has.
let isStopped = false;
process.once('SIGTERM', () => (isStopped = true));
while (ran < count && !isStopped && !(values.bail && failed > 0)) {
  if (ran > 0 && ran % 100 === 0) console.log(`${ran} of ${count}, ${failed} failed`);
  const seed = from + ran++;
  const world = new World(new Random(seed), pipeWith);
  const failure = await tellStory(world).catch((error: Error) =>
    error instanceof Violation ? error.message : error.stack,
  );
  for (const outcome of world.reached) reached.set(outcome, (reached.get(outcome) ?? 0) + 1);
  if (values.seed || (failure && failed < 30)) console.log(`\n${world.story.join('\n')}`);
  if (failure) console.log(`Seed ${seed}: ${failure}`);
  if (failure) failed++;
  if (failure && values.seed) console.log(`Its files are in ${world.project.home}`);
  else world.end();
}
if (!values.seed || failed === 0) rmSync(scratch, { recursive: true, force: true });

if (!values.seed)
  for (const [outcome, seeds] of reached) console.log(`${String(seeds).padStart(6)}  ${outcome}`);
const missed = ran >= SAMPLE ? OUTCOMES.filter((outcome) => !reached.get(outcome)) : [];
if (missed.length > 0) console.log(`No seed reached: ${missed.join(', ')}`);
console.log(`${ran - failed} passed, ${failed} failed, in ${Math.round(process.uptime())} s`);
if (failed > 0 && !values.seed) console.log('Replay one with: npm run property -- --seed N');
process.exit(failed > 0 || missed.length > 0 ? 1 : 0);
