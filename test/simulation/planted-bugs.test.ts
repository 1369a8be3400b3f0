import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';

const BUGS = [
  {
    bug: 'no revision check after an await',
    file: 'src/main/loop/look.ts',
    original: '!goal || goal.revision !== this.revision || this.signal.aborted',
    planted: '!goal',
    caught: /done is proven|the person wins/,
    // Earlier seeds show only a lesser fault of this bug.
    flags: ['--keep-going'],
  },
  {
    bug: 'no look for the stored prompt before a resend',
    file: 'src/main/loop/observe.ts',
    original: 'goal.cursor.send?.messageId ?? null',
    planted: 'look.cache.stillness.signature ? (goal.cursor.send?.messageId ?? null) : null',
    caught: /never twice/,
  },
  {
    bug: 'no start-up scan',
    file: 'src/main/loop/loop.ts',
    original: /this\.queue\.open\(\);\s+this\.markAll\(\);/,
    planted: 'this.queue.open();',
    caught: /never stuck/,
  },
  {
    bug: 'a queued goal whose agent runs unwatched',
    file: 'src/main/goals/decide.ts',
    original: /if \(stage\.kind === 'queued'\) return act\(.*/,
    planted: "if (stage.kind === 'queued') return act('rest', goal);",
    caught: /never unseen|past the budget/,
    flags: ['--keep-going'],
  },
  {
    bug: 'an answer on a stopped goal that nothing watches',
    file: 'src/main/goals/stopping.ts',
    original: 'if (isWatched && hasTurnRunning(session))',
    planted: 'if (false)',
    caught: /never unseen|past the budget/,
  },
];

test.each(BUGS)(
  'the simulation finds a planted bug: $bug',
  { timeout: 180_000 },
  async ({ file, original, planted, caught, flags = [] }) => {
    const copy = mkdtempSync(join(tmpdir(), 'goalkeeper-planted-'));
    onTestFinished(() => rmSync(copy, { recursive: true }));
    for (const part of ['package.json', 'src/main', 'src/shared', 'test/fake', 'test/simulation'])
      cpSync(part, join(copy, part), { recursive: true });
    symlinkSync(resolve('node_modules'), join(copy, 'node_modules'), 'junction');
    const source = readFileSync(file, 'utf8');
    expect(source).toMatch(original);
    writeFileSync(join(copy, file), source.replace(original, planted));

    const run = await execaNode({
      cwd: copy,
      nodeOptions: ['--import', 'tsx'],
      reject: false,
    })`test/simulation/main.ts --seeds 1000 ${flags}`;

    expect(run.stdout).toMatch(caught);
    expect(run.exitCode).toBe(1);
    console.log(run.stdout.split('\n')[0]);
  },
);
