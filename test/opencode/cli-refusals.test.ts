import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { socketPath } from '../../src/main/control/socket/address';
import { readLines } from '../../src/main/control/socket/lines';
import { LIMITS } from '../../src/shared/limits';
import { BUILT_CLI, type Cli } from '../support/cli';
import { startCliWorld, type CliWorld } from '../support/cli-world';
import { storedText } from '../support/stored';

/** Every command here runs under these caps. Linux caps buffers too; elsewhere only the heap is capped. */
const CAPPED = {
  command: process.platform === 'linux' ? ['prlimit', `--data=${512 * 2 ** 20}`, ...BUILT_CLI] : BUILT_CLI,
  env: { NODE_OPTIONS: '--max-old-space-size=192' },
};
const QUICKLY = { timeoutMs: 60_000 };

let world: CliWorld;
let cli: Cli;
let directory: string;
const start = (...args: string[]) => ['start', '--dir', directory, ...args];

function* endless() {
  for (;;) yield Buffer.alloc(65_536, 'x');
}

beforeAll(async () => {
  world = await startCliWorld(1);
  directory = world.server.project({ 'picture.png': '\x89PNG\0\0' });
  cli = world.newCli(CAPPED);
  await cli.serve(world.onServer);
});
afterAll(() => world.stop());

describe('bad input is refused with its cause and remedy, and nothing is stored', () => {
  test.for<[string, string[], RegExp]>([
    ['an empty objective', [' \n'], /objective is empty\. Say what/],
    ['no objective', [], /objective is missing.*--file/],
    ['an objective without quotes', ['fix', 'it'], /Put quotes/],
    ['a missing folder', ['Go', '--dir', 'nowhere'], /no folder .*nowhere.*create it/],
    ['a missing file', ['--file', 'plan.md'], /plan\.md: there is no such file/],
    ['a missing attachment', ['Go', '--attach', 'logo.png'], /attach logo\.png: there is no such file/],
    ['an unknown model', ['Go', '--model', 'scripted/nope'], /no model "scripted\/nope".*scripted\/worker/],
    ['an unknown agent', ['Go', '--agent', 'nope'], /no agent "nope".*build/],
    ['an unknown auditor', ['Go', '--auditor', 'scripted/nope'], /scripted\/nope/],
    ['an unknown session', ['Go', '--session', 'ses_nope'], /no session ses_nope/],
    ['an unknown goal', ['Go', '--after', '../nope'], /no goal "..\/nope".*goalkeeper list/],
    ['an ambiguous limit', ['Go', '--time', '1:30'], /--time: .*hours or minutes/],
    ['a cost budget with no price', ['Go', '--model', 'scripted/unpriced', '--cost', '1'], /price/],
    ['a mistyped flag', ['Go', '--chek', 'true'], /Unknown option.*Did you mean --check/],
  ])('%s', async ([, args, message]) => expect(await cli.refusal(start(...args))).toMatch(message));

  test('a file that is no text', async () =>
    expect(await cli.refusal(start('--file', join(directory, 'picture.png')))).toMatch(/not text.*UTF-8/));

  test('a wrong password', async () => {
    const other = world.newCli({ env: { OPENCODE_SERVER_PASSWORD: 'not-the-one' } });
    const message = await other.refusal(['run', 'Go', '--dir', directory, ...world.onServer]);
    expect(message).toMatch(/password/);
    expect(message).not.toContain('not-the-one');
    expect(await other.json(['list'])).toEqual([]);
  });

  test('no provider signed in, on the OpenCode that Goalkeeper starts', async () => {
    const home = join(cli.scratch, 'signed-out');
    mkdirSync(home);
    const env = {
      XDG_DATA_HOME: home,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ enabled_providers: ['none'] }),
    };
    const message = await world.newCli({ env }).refusal(['run', 'Go', '--dir', directory]);
    expect(message).toMatch(/No provider is signed in.*opencode auth login/);
  });

  test('a second runtime on the same data', async () =>
    expect(await cli.refusal(['serve'])).toMatch(/"goalkeeper serve" \(process \d+\) already uses/));

  test('no goal and no model request came of any of it', async () =>
    expect([await cli.json(['list']), world.model.requests]).toEqual([[], []]));
});

describe('limits, under a cap on memory and time', () => {
  test('an objective past the limit is refused, however long it goes on', async () => {
    const huge = join(cli.scratch, 'huge.md');
    writeFileSync(huge, '');
    truncateSync(huge, 2 ** 31);
    const refusals = await Promise.all([
      cli.refusal(start('-'), { ...QUICKLY, stdin: 'x'.repeat(LIMITS.objectiveChars + 1) }),
      cli.refusal(start('-'), { ...QUICKLY, stdin: endless() }),
      cli.refusal(start('--file', huge), QUICKLY),
    ]);
    for (const message of refusals) expect(message).toMatch(/over 100,000 characters/);
  });

  test('the socket refuses an endless line and a garbled one, and serves on', async () => {
    const exchange = async (input: Iterable<Buffer> | string) => {
      const socket = connect(socketPath(cli.dataDir)!).on('error', () => {});
      Readable.from(input).pipe(socket);
      for await (const line of readLines(socket)) return JSON.parse(line);
    };
    const refused = (message: RegExp) => ({
      id: null,
      ok: false,
      error: { code: 'invalid', message: expect.stringMatching(message) },
    });
    expect(await exchange([Buffer.alloc(LIMITS.socketMessageBytes + 1, 'x')])).toEqual(refused(/over 1 MB/));
    // A client that never stops writing may lose the reply to the broken pipe. What counts is that it ends.
    await exchange(endless()).catch(() => {});
    expect(await exchange(`${'['.repeat(400_000)}${']'.repeat(400_000)}\n`)).toEqual(
      refused(/one line of JSON/),
    );
    const part = Buffer.from(`${JSON.stringify({ part: 'x'.repeat(2 ** 19), last: false })}\n`);
    expect(await exchange(Array(33).fill(part))).toEqual(refused(/over 16 MB/));
    expect(await exchange('{"id":"a","command":"constructor"}\n')).toMatchObject({
      id: 'a',
      error: { code: 'not-found' },
    });
    expect(await exchange('{"id":1,"command":"listGoals"}\r\n')).toEqual({ id: 1, ok: true, value: [] });
  });

  test('a check that prints more than the memory holds is cut, and its end is kept', async () => {
    const flood = `const block = Buffer.alloc(2 ** 20, 'line\\n');
      for (let n = 0; n < 600; n++) await new Promise((done) => process.stdout.write(block, done));
      console.log('the end');`;
    const project = world.server.project({ 'flood.mjs': flood });
    const goal = await cli.json(['run', 'IDLE', '--dir', project, '--check', 'node flood.mjs']);
    const [{ output }] = goal.review.checks;
    expect(output.length).toBeLessThanOrEqual(LIMITS.checkOutputChars);
    expect(output).toMatch(/left out.*the end/s);
  });

  test('the longest objective is kept whole; past the number of goals, a new one is refused', async () => {
    const objective = `HANG${'語'.repeat(LIMITS.objectiveChars - 4)}`;
    const longest = await cli.json(start('-'), { stdin: objective });
    expect(longest.objective).toBe(objective);
    await cli.json(['edit', longest.id, '--objective', 'HANG']);
    await cli.json(['pause', longest.id]);
    const stored = () => storedText(cli.dataDir, `goals/${longest.id}/goal`);
    await expect.poll(() => JSON.parse(stored()).state.aftermath.kind).toBe('idle');

    const paused = stored();
    const busy = world.newCli(CAPPED);
    for (let n = 0; n < LIMITS.unfinishedGoals; n++) {
      mkdirSync(join(busy.dataDir, 'goals', `goal${n}`), { recursive: true });
      writeFileSync(
        join(busy.dataDir, 'goals', `goal${n}`, 'goal.json'),
        paused.replaceAll(longest.id, `goal${n}`),
      );
    }
    const oneMore = ['run', 'Go', '--dir', directory, ...world.onServer];
    expect(await busy.refusal(oneMore, QUICKLY)).toMatch(/1,?000 unfinished goals, which is the limit/);

    const [row] = readFileSync(join(cli.dataDir, 'finished-index.jsonl'), 'utf8').trim().split('\n');
    const full = world.newCli(CAPPED);
    const ids = Array.from({ length: LIMITS.goals }, (_, n) => `goal${n}`);
    for (const id of ids) mkdirSync(join(full.dataDir, 'goals', id), { recursive: true });
    const rows = ids.map((id) => `${row.replaceAll(JSON.parse(row).summary.id, id)}\n`);
    writeFileSync(join(full.dataDir, 'finished-index.jsonl'), rows.join(''));
    expect(await full.refusal(oneMore, QUICKLY)).toMatch(/20,?000 goals, which is the limit/);
  });
});
