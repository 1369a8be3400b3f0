import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../../src/sample/scripted-model';
import { newMachine } from '../support/machine';
import { startOpenCode, VERSIONS } from '../support/opencode';
import { startTestRuntime } from '../support/runtime';
import { isJudge, verdict } from '../support/scripting';

describe.each(VERSIONS)('on a remote OpenCode %i', (major) => {
  test('a chain of worktree goals lands, and a landed goal whose worktree is gone goes on', async () => {
    const work = [
      'echo one > a.txt',
      'grep -q one a.txt && echo two > a.txt',
      'grep -q two a.txt && echo new > b.txt',
    ];
    const model = await startScriptedModel((request) => {
      if (isJudge(request)) return verdict('complete');
      return request.afterTool ? 'Done.' : { calls: [{ shell: work.shift() ?? 'true' }] };
    });
    const server = await startOpenCode({ major, modelUrl: model.url, config: { snapshot: false } });
    // The server looks for a relative path from its own root, so it misses Goalkeeper's file as another machine would.
    const TMPDIR = join('out', `landing-probe-${major}`);
    mkdirSync(TMPDIR, { recursive: true });
    const { env, dataDir } = newMachine(1, model.url);
    // With no PATH here, git can only run on the server.
    const app = await startTestRuntime({ dataDir, env: { ...env, TMPDIR, PATH: '' } });
    onTestFinished(async () => {
      await app.stop();
      await Promise.all([server.stop(), model.stop()]);
      rmSync(TMPDIR, { recursive: true });
    });
    const { url, password } = server.endpoint;
    const { id: connectionId, remote } = await app.execute('addConnection', { url, password });
    expect(remote).toBe(true);
    const directory = server.project({ 'a.txt': 'a\n', '.gitignore': 'deps\n' });
    const sh = (script: string) => execSync(script, { cwd: directory, encoding: 'utf8' }).trimEnd();
    sh('git config user.name Ann && git config user.email ann@example.invalid');
    const terms = {
      connectionId,
      directory,
      worktree: { setup: 'touch deps' },
      checks: [{ command: 'test -f deps' }],
    };
    const land = (id: string) => app.execute('landGoal', app.at(id));

    const first = await app.execute('startGoal', { ...terms, objective: 'First' });
    const second = await app.execute('startGoal', { ...terms, objective: 'Second', after: first.id });
    expect(await app.settled(second.id)).toMatchObject({ status: 'complete', actions: { main: 'land' } });
    await land(first.id);
    const landed = await land(second.id);
    expect(sh('git log -2 --format="%an %s"; cat a.txt')).toBe('Ann Second\nAnn First\ntwo');
    expect(existsSync(second.directory)).toBe(false);

    const reopened = await app.execute('reopenGoal', { ...app.at(second.id), feedback: 'Add b.txt too.' });
    expect(reopened).toMatchObject({ landed: null, usage: landed.usage, worktree: { removed: false } });
    const again = await app.settled(second.id);
    expect(again).toMatchObject({ status: 'complete', rounds: 2, sessionId: second.sessionId });
    expect(again.usage.tokens).toBeGreaterThan(landed.usage.tokens);
    expect(again.review.guard.changedFiles.map(({ path }) => path)).toEqual(['a.txt', 'b.txt']);
    await land(second.id);
    expect(sh('git show --name-only --format=%s; git status --porcelain')).toBe('Add b.txt too\n\nb.txt');
    expect(sh('git for-each-ref | wc -l').trim()).toBe('1');
    expect(await app.execute('getPullRequestReport', { id: second.id })).toContain('2 files');
  }, 400_000);
});
