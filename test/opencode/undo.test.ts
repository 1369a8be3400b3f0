import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { beginOperation } from '../../src/main/goals/files/operation';
import { changed } from '../../src/main/goals/record/record';
import type { Script } from '../../src/sample/scripted-model';
import { describeStatus } from '../../src/shared/status';
import { createCli } from '../support/cli';
import { versions } from '../support/opencode';
import { startTestRuntime } from '../support/runtime';
import { roundOf, useStage } from '../support/stage';

const files = { 'a.txt': 'start\n' };
const read = (directory: string, name: string) => readFileSync(join(directory, name), 'utf8');
const NEEDS_B = { checks: [{ command: 'test -f b.txt' }] };

/** Round 1 changes a.txt, and round 2 adds b.txt. */
const twoRounds: Script = (request) =>
  request.afterTool
    ? 'Finished.'
    : { calls: [{ shell: roundOf(request) === 1 ? 'echo one >>a.txt' : 'echo two >b.txt' }] };

describe.each(versions(2))('review and undo on OpenCode %i', (major) => {
  const { scene, server } = useStage({ major });

  test.concurrent('a restore pauses the turn, keeps the next goal out, and is told to the agent', async (context) => {
    const s = await scene(context, {
      files,
      worker: (request) =>
        roundOf(request) === 2 && request.afterTool ? { hold: true } : twoRounds(request),
    });
    const { id } = await s.start(NEEDS_B);
    await context.expect.poll(() => s.worked).toHaveLength(4);
    await s.app.until(id, ({ rounds }) => rounds === 2);
    const undo = { kind: 'restore', round: 0 } as const;
    await expect(s.app.execute('undoChanges', { id, undo: { ...undo, round: 3 } })).rejects.toThrow(
      'from 0 to 2',
    );
    const next = await s.start({ autoContinue: false });
    await expect(s.app.execute('undoChanges', { id: next.id, undo })).rejects.toThrow('no checkpoints');
    expect((await s.app.execute('getGoal', { id })).status).toBe('active');

    const both = await Promise.allSettled([0, 1].map(() => s.app.execute('undoChanges', { id, undo })));
    // Either may come first.
    const [first, second] = both.toSorted((a, b) => a.status.localeCompare(b.status));
    expect(first).toMatchObject({
      value: { goal: { status: 'paused' }, files: [{ path: 'a.txt' }, { path: 'b.txt' }] },
    });
    expect(second).toMatchObject({ reason: { code: 'conflict' } });
    expect(await s.app.execute('listChangedFiles', { id })).toEqual([]);

    await s.app.settled(next.id);
    expect(await s.app.execute('listChangedFiles', { id: next.id })).toMatchObject([
      { path: 'a.txt', added: 1, removed: 0 },
    ]);
    await s.app.execute('resumeGoal', s.app.at(id));
    await s.app.settled(id);
    expect(s.prompts().at(-1)?.lastUser).toMatch(/restored the files to the start[^]*a\.txt\nb\.txt/);
  });

  test.concurrent('a complete goal in a worktree is unproven by a revert that a kill cut short, and proven by its undoing', async (context) => {
    const s = await scene(context, { files, worker: twoRounds });
    const { id, directory } = await s.start({ ...NEEDS_B, worktree: {} });
    expect(describeStatus(await s.app.settled(id)).label).toBe('Proven');
    await s.wound(id);

    // The record as a kill leaves it between the decision and the first file.
    await s.restart(async () => {
      const passive = await startTestRuntime({ dataDir: s.app.dataDir, passive: true });
      const { services } = passive;
      const history = services.goals.record(id).files.history!;
      const target = history.checkpoints.find(({ round }) => round === 1)!.tree;
      services.goals.command({ id }, (goal) =>
        changed(beginOperation(goal, { kind: 'undoing', undo: { kind: 'revert', round: 2 }, target }, [])),
      );
      await passive.stop();
    });
    const undone = await s.app.until(id, () => s.app.services.goals.timeline(id).at(-1)?.type === 'undone');
    expect(undone).toMatchObject({ status: 'complete', proof: 'self-report', evidence: { checks: 'none' } });
    expect(describeStatus(undone).label).toBe('Changed since');
    expect(await s.app.execute('getReport', { id })).not.toContain('Proven');
    expect(() => read(directory, 'b.txt')).toThrow('ENOENT');

    await s.app.stop();
    const cli = createCli({ env: server().env });
    context.onTestFinished(() => cli.dispose());
    const env = { GOALKEEPER_DATA_DIR: s.app.dataDir };
    const run = (...args: string[]) => cli.run(args, { env });
    expect(JSON.parse((await run('restore', id, '--undo', '--json')).stdout)).toMatchObject({
      evidence: { checks: 'turned' },
      undone: { kind: 'undo', files: [{ path: 'b.txt', change: 'added' }] },
    });
    writeFileSync(join(directory, 'a.txt'), 'mine\n');
    expect(await run('revert', id, '--round', '1')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('a.txt'),
    });
    const shown = await run('diff', id);
    expect(shown.stdout).toMatch(/^diff --git a\/a.txt[^]*\+one\n[^]*\+two\n$/);
    expect(shown.stderr).toMatch(/folder has changed since.*a\.txt/);
    expect((await run('diff', id, '--stat')).stdout).toMatch(
      /^modified +\+1 -0 +a\.txt\nadded +\+1 -0 +b\.txt\n2 files changed, 2 lines added, 0 removed\.\n$/,
    );
    expect(JSON.parse((await run('diff', id, '--round', '2', '--json')).stdout)).toMatchObject({
      round: 2,
      files: [{ path: 'b.txt', change: 'added' }],
      patch: expect.stringMatching(/^diff --git a\/b.txt[^]*\+two\n$/),
      encoding: 'utf8',
    });

    await s.restart();
    await s.app.execute('removeWorktree', { id, force: true });
    expect(await s.app.execute('listChangedFiles', { id, round: 2 })).toMatchObject([{ path: 'b.txt' }]);
    expect(await s.app.execute('getLaterChanges', { id })).toBeNull();
    await expect(s.app.execute('undoChanges', { id, undo: { kind: 'undo' } })).rejects.toThrow(
      'worktree is gone',
    );
  });

  test.concurrent('a message waits for the set-up of a worktree that was made again', async (context) => {
    const s = await scene(context, {
      files,
      worker: (request) => (s.worked.length === 1 ? { hold: true } : twoRounds(request)),
    });
    const broken = join(s.directory, '.git', 'broken');
    const { id } = await s.start({ ...NEEDS_B, worktree: { setup: `test ! -e '${broken}'` } });
    await context.expect.poll(() => s.worked).toHaveLength(1);
    await s.app.execute('pauseGoal', s.app.at(id));
    // It is refused until the turn has ended.
    await context.expect
      .poll(() => s.app.execute('removeWorktree', { id, force: true }))
      .toMatchObject({ worktree: { removed: true } });
    writeFileSync(broken, '');
    await expect(s.app.execute('resumeGoal', s.app.at(id))).rejects.toThrow('set-up command');
    await s.app.execute('sendMessage', { id, text: 'Mind the commas.' });
    expect(JSON.stringify(await s.app.execute('getLive', { id }))).not.toContain('commas');

    rmSync(broken);
    await s.app.execute('resumeGoal', s.app.at(id));
    await context.expect.poll(() => JSON.stringify(s.worked)).toContain('Mind the commas.');
  });

  test.concurrent("on a server that cannot see this machine's files", async (context) => {
    const s = await scene(context, { files, worker: twoRounds });
    // The server looks for a relative path from its own root, and with no PATH here git can only run there.
    const TMPDIR = join('out', `probe-undo-${major}`);
    mkdirSync(TMPDIR, { recursive: true });
    context.onTestFinished(() => rmSync(TMPDIR, { recursive: true }));
    await s.app.dispose();
    s.app = await startTestRuntime({ server: server().endpoint, env: { TMPDIR, PATH: '' } });
    const { id, connectionId } = await s.start(NEEDS_B);
    await s.app.settled(id);
    expect(s.app.services.connections.info(connectionId).remote).toBe(true);
    expect(atob((await s.app.execute('getPatch', { id, round: 1 })).base64)).toContain(' start\n+one\n');
    await s.app.execute('undoChanges', { id, undo: { kind: 'revert', round: 1 } });
    expect([read(s.directory, 'a.txt'), read(s.directory, 'b.txt')]).toEqual(['start\n', 'two\n']);
  });
});
