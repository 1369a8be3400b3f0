import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createProver } from '../../src/main/proof';
import type { Workspace } from '../../src/main/proof/prover';
import { createLocalShell } from '../../src/main/system/local-shell';

export const COMMIT = 'git add -A && git commit -qm work';
export const REPOSITORY = `git init -q && ${COMMIT}`;

/** Real files, real git and a real prover, in a folder that goes with the test. */
export function guardedFolder(files: Record<string, string>, setup = REPOSITORY) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-guard-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, 'my project');
  const env = { PATH: process.env.PATH, HOME: home };
  const log = { info() {}, warn() {}, error() {} };
  const shell = createLocalShell({ env, log });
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
  sh(setup);

  async function begin(terms: Partial<Workspace> & { commands?: string[]; in?: string; data?: string } = {}) {
    const data = terms.data ?? join(home, 'data');
    const folder = { root: data, path: (...parts: string[]) => join(data, ...parts) };
    const workspace: Workspace = {
      goalId: 'goal1',
      directory: join(root, terms.in ?? ''),
      shell,
      remote: false,
      checks: (terms.commands ?? []).map((command) => ({ command, timeoutMs: 30_000 })),
      protect: [],
      accepted: [],
      ...terms,
    };
    let prover = createProver({ folder, log });
    const baseline = JSON.parse(JSON.stringify(await prover.captureBaseline(workspace, signal)));
    const inspect = () => prover.inspect(workspace, baseline, signal);
    return {
      workspace,
      inspect,
      runChecks: () => prover.runChecks(workspace, signal),
      diff: (path: string) => prover.diff(workspace, baseline, path),
      release: () => prover.releaseBaseline(workspace, baseline),
      restart: () => void (prover = createProver({ folder, log })),
      changes: async () => (await inspect()).changedFiles.map(({ change, path }) => `${change} ${path}`),
      findings: async () => (await inspect()).findings.map(({ kind, path }) => `${kind} ${path}`),
      vetoes: async () =>
        (await inspect()).findings.filter((one) => one.vetoes && !one.accepted).map(({ path }) => path),
    };
  }
  return { home, root, env, shell, sh, write, begin };
}
