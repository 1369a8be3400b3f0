import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { isJudge, verdict } from '../../test/support/scripting';
import { cpuSecondsOfScript, startMeter, type Cost } from './cost';
import { startGoalkeeper } from './loop/goalkeeper';
import { startRig, type Rig } from './loop/rig';
import { COMMIT } from './project';
import type { Row } from './row';

const FILES_IN_FOLDER = 100;
const MOVE = 'mv old new';
/** Git would otherwise pack in the background, at a time of its own choosing. */
const SETTINGS = ['gc.auto 0', 'maintenance.auto false', 'user.name Test', 'user.email test@example.invalid'];

type Step = 'Judging' | 'Restoring' | 'Landing';
type App = Awaited<ReturnType<typeof startGoalkeeper>>;

/** A packed repository. */
function projectOf({ server }: Rig, count: number) {
  const root = server.project();
  for (let n = 0; n < count; n++) {
    const folder = `${root}/old/part${Math.floor(n / FILES_IN_FOLDER)}`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/m${n}.js`, `export const value${n} = ${n};\n`.repeat(10));
  }
  const steps = [...SETTINGS.map((setting) => `git config ${setting}`), COMMIT, 'git -c pack.window=0 gc -q'];
  execFileSync('sh', ['-ec', steps.join('; ')], { cwd: root, env: server.env });
  return root;
}

/** It leaves the project as it was. */
function byPlainGit({ server }: Rig, root: string, isWorktree: boolean): Record<Step, number> {
  const there = isWorktree ? `${root}-plain` : root;
  const seconds = (script: string, cwd = there) => cpuSecondsOfScript(script, cwd, server.env);
  seconds(`git tag start; ${isWorktree ? `git worktree add -q -b plain '${there}'` : ''}`, root);
  seconds(MOVE);
  const Judging = seconds(`${COMMIT}; git tag work`);
  const Restoring = seconds('git reset -q --hard start');
  if (!isWorktree) return { Judging, Restoring, Landing: Judging };
  seconds('git reset -q --hard work');
  const merging = seconds(`git merge -q --ff-only plain; git worktree remove '${there}'`, root);
  seconds('git reset -q --hard start', root);
  return { Judging, Restoring, Landing: Judging + merging };
}

/** From the worker's last words to the goal's end. */
async function judge(rig: Rig, app: App, root: string, worktree: boolean) {
  let cost: (() => Cost) | undefined;
  let shown = '';
  const objective = rig.objectiveFor((request) => {
    if (isJudge(request)) return ((shown += request.lastUser), verdict('complete'));
    if (!request.afterTool) return { calls: [{ shell: MOVE }] };
    cost = startMeter(app.serving.pid);
    return 'The files have moved.';
  });
  const { id } = await app.host.execute('startGoal', {
    objective,
    directory: root,
    ...(worktree && { worktree: {} }),
  });
  const goal = await app.ended(id);
  assert.equal(goal.status, 'complete', goal.note);
  assert.match(shown, /new\/part0\/m0\.js/);
  return { id, directory: goal.directory, cost: cost!() };
}

/** In a Goalkeeper that has just started, and has nothing of the change in memory. */
async function costOfCommand(app: App, args: string[]) {
  await app.restart();
  const cost = startMeter(app.serving.pid);
  const { code, stderr } = await app.cli.run(args, { timeoutMs: undefined });
  assert.equal(code, 0, stderr);
  return cost();
}

async function byGoalkeeper(
  rig: Rig,
  root: string,
  worktree: boolean,
  count: number,
): Promise<Record<Step, Cost>> {
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  const app = await startGoalkeeper(rig);
  try {
    const first = await judge(rig, app, root, worktree);
    const Restoring = await costOfCommand(app, ['restore', first.id, '--round', '0']);
    assert.equal(git(first.directory, 'status', '--porcelain'), '');
    const second = await judge(rig, app, root, worktree);
    // With a message, no model is asked to draft one.
    const Landing = await costOfCommand(app, ['land', second.id, '--message', 'Move the files']);
    assert.equal(git(root, 'ls-tree', '-r', 'HEAD', 'new').split('\n').length - 1, count);
    return { Judging: first.cost, Restoring, Landing };
  } finally {
    await app.stop();
  }
}

/** One round moves every file of the project. OpenCode's own snapshots are off, since they only take time. */
export async function bigChange(count: number, place: 'folder' | 'worktree'): Promise<Row[]> {
  const rig = await startRig(2, { snapshot: false });
  try {
    const root = projectOf(rig, count);
    const plain = byPlainGit(rig, root, place === 'worktree');
    const own = await byGoalkeeper(rig, root, place === 'worktree', count);
    return Object.entries(own).flatMap(([name, { cpuSeconds, peakMb }]) => {
      const what = `${name} ${count.toLocaleString('en')} moved files in a ${place}`;
      return [
        { figure: `${what}, over plain git`, value: cpuSeconds, baseline: plain[name], unit: 'CPU s' },
        { figure: `${what}, peak memory`, value: peakMb, baseline: null, unit: 'MB' },
      ];
    });
  } finally {
    await rig.stop();
  }
}
