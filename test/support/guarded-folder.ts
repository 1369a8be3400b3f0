import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createRemoteShell } from '../../src/main/opencode/common/remote-shell';
import type { DiffOptions } from '../../src/main/files/change/file-diffs';
import { Lease } from '../../src/main/files/lease';
import { createProver } from '../../src/main/proof';
import type { Workspace } from '../../src/main/files/checkpoints/workspace';
import { createLocalShell } from '../../src/main/system/local-shell';
import type { History, Undo } from '../../src/shared/checkpoint';

const START: Undo = { kind: 'restore', round: 0 };
export const COMMIT = 'git add -A && git commit -qm work';
export const REPOSITORY = `git init -q && ${COMMIT}`;

/** `bystander`: the person, in the agent's turn but while none of its tools runs. */
export type Who = 'agent' | 'check' | 'person' | 'bystander';

/** Takes what is to be cleaned up, for a caller outside vitest. */
export type OnEnd = (cleanUp: () => void) => void;

/** Acts, and tells the checkpoint that follows who had the files, as the loop would. */
export function shiftBy(who: Who, isWorktree: boolean, act: () => unknown, from = Date.now()) {
  act();
  if (who === 'check' || who === 'person') return { by: who, writes: null };
  const writes = who === 'agent' ? [{ paths: 'anywhere' as const, from, until: Date.now() }] : [];
  return { by: 'agent' as const, writes: isWorktree ? null : writes };
}

/** Real files, real git and a real checkpoint store, in a folder that goes with the test. */
export function guardedFolder(
  files: Record<string, string>,
  setup = REPOSITORY,
  onEnd: OnEnd = onTestFinished,
) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-guard-')));
  onEnd(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, 'my project');
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const log = { info() {}, warn() {}, error() {} };
  const shell = createLocalShell({ env, log });
  const remoteShell = createRemoteShell(async (script, signal) => {
    const options = { cwd: home, timeoutMs: 60_000, maxOutputChars: 10_000_000, signal };
    return (await shell.exec('sh', ['-c', script], options)).output;
  });
  const { signal } = new AbortController();

  const sh = (script: string) =>
    execFileSync('sh', ['-ec', script], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  function write(more: Record<string, string>) {
    for (const [path, text] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
  mkdirSync(root);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  write(files);
  if (setup) sh(setup);

  type Terms = Partial<Workspace> & { commands?: string[]; in?: string; data?: string };

  function workspaceOf(terms: Terms = {}): Workspace {
    return {
      goalId: 'goal1',
      directory: join(root, terms.in ?? ''),
      shell: terms.remote ? remoteShell : shell,
      remote: false,
      isWorktree: false,
      checks: (terms.commands ?? []).map((command) => ({ command, timeoutMs: 30_000 })),
      protect: [],
      accepted: [],
      ...terms,
    };
  }

  function checkpointsIn(data = join(home, 'data')) {
    const folder = { root: data, path: (...parts: string[]) => join(data, ...parts) };
    return createProver({ folder, log, env: {} }).checkpoints;
  }

  /** Keeps the history as the loop does. What changed since the last checkpoint is the agent's, unless told. */
  function follow(history: History, terms: Terms = {}) {
    const workspace = workspaceOf(terms);
    let checkpoints = checkpointsIn(terms.data);
    let round = 1;
    async function take(by: Who = 'agent', shift = { ...shiftBy(by, true, () => {}) }) {
      const taken = await checkpoints.take(workspace, history, { ...shift, round, at: 0 }, signal);
      history.checkpoints.push(...taken.checkpoints);
      return history.checkpoints.at(-1)!.tree;
    }
    async function rewrite(tree: string, undo?: Undo) {
      const lease = new Lease(workspace, [home]);
      const written = await checkpoints.rewrite(lease, workspace, history, tree, { undo, round, at: 0 });
      history.checkpoints.push(...written.checkpoints);
      return written;
    }
    const stored = {
      inspect: () => checkpoints.inspect(workspace, history, signal),
      diff: (options: DiffOptions = {}) => checkpoints.diff(workspace, history, options),
    };
    const inspect = async () => (await take(), stored.inspect());
    return {
      workspace,
      history,
      stored,
      checkpoints: () => checkpoints,
      take,
      inspect,
      async does(who: Who, script: string) {
        await take();
        return take(
          who,
          shiftBy(who, workspace.isWorktree, () => sh(script)),
        );
      },
      nextRound: () => ++round,
      diff: async (path: string) => (await take(), (await stored.diff({ paths: [path] }))[0]?.patch),
      rewrite,
      plan: async (undo: Undo) => (await take('person'), checkpoints.planUndo(workspace, history, undo)),
      restore: async (tree: string) => rewrite(await checkpoints.storable(workspace, history, tree), START),
      restoreStart: async () => rewrite((await checkpoints.planUndo(workspace, history, START)).tree, START),
      discard: async (best: string) =>
        rewrite((await checkpoints.planDiscard(workspace, history, best)).tree),
      release: () => checkpoints.release(workspace, history),
      restart: () => void (checkpoints = checkpointsIn(terms.data)),
      changes: async () => (await inspect()).changedFiles.map(({ change, path }) => `${change} ${path}`),
      findings: async () => (await inspect()).findings.map(({ kind, path }) => `${kind} ${path}`),
      vetoes: async () =>
        (await inspect()).findings.filter((one) => one.vetoes && !one.accepted).map(({ path }) => path),
    };
  }

  const tryToBegin = (terms: Terms = {}) => checkpointsIn(terms.data).begin(workspaceOf(terms), 0, signal);

  async function begin(terms: Terms = {}) {
    return follow(JSON.parse(JSON.stringify(await tryToBegin(terms))), terms);
  }
  return { home, root, env, shell, sh, write, workspaceOf, tryToBegin, begin, follow };
}
