import { z } from 'zod';
import { clip, oneLine } from '../../../shared/format';
import type { ChangedFile } from '../../../shared/proof';
import type { Workspace } from '../prover';
import { runScript } from '../script';
import { escapeGlob } from './protection';
import * as scripts from './scripts';

const TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_CHARS = 32_000_000;

/** What tools leave behind. Unless git tracks it, it is no work of the agent's. */
const CACHES = [
  'node_modules',
  '.venv',
  'venv',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.tox',
  '.gradle',
  '.DS_Store',
];
/** Where ignored, these hold copies of sources and tests that every build rewrites. */
const BUILD_FOLDERS = ['dist', 'build', 'out', 'target', 'coverage', '.next', '.cache'];

export const snapshotSchema = z.object({
  store: z.string(),
  top: z.string(),
  /** The goal's folder below `top`: empty, or with a slash at its end. */
  prefix: z.string(),
  gitDir: z.string(),
  headTree: z.string(),
  inRepository: z.boolean(),
  leftOut: z.enum(['', 'tracked-only', 'large-files']),
});
export type SnapshotInfo = z.infer<typeof snapshotSchema>;

/** Paths are from the root of the repository. */
export interface Change extends ChangedFile {
  /** The ids of the content at the start and now. */
  before: string;
  after: string;
  mode: string;
}

/** git ran and failed, which trying again will not mend. */
export class SnapshotError extends Error {}

async function run(
  workspace: Workspace,
  script: string,
  args: string[],
  env: Record<string, string>,
  signal: AbortSignal | undefined,
): Promise<{ output: string; truncated: boolean }> {
  const result = await runScript(workspace, script, args, {
    cwd: workspace.directory,
    env: { GK_GOAL: workspace.goalId, ...env },
    timeoutMs: TIMEOUT_MS,
    maxOutputChars: MAX_OUTPUT_CHARS,
    signal,
  });
  if (result.exitCode === 0) return result;
  const cause = result.stderr.trim().split('\n').at(-1) || `git exited with code ${result.exitCode}`;
  throw new SnapshotError(
    result.timedOut ? 'git ran out of time' : clip(oneLine(cause), 300).replace(/\.$/, ''),
  );
}

/** The workspace at a goal's start, held in a private git store beside the files. */
export class Snapshot {
  constructor(
    private readonly workspace: Workspace,
    readonly info: SnapshotInfo,
    private readonly signal?: AbortSignal,
  ) {}

  /** A null `store` lets the server's machine choose. `ignored` are paths below the goal's folder. */
  static async capture(
    workspace: Workspace,
    where: { store: string | null; ignored: string[] },
    signal: AbortSignal,
  ): Promise<Snapshot> {
    const { output } = await run(workspace, scripts.CREATE, [], { GK_STORE: where.store ?? '' }, signal);
    const [store = '', top = '', prefix = '', gitDir = '', headTree = ''] = output.split('\0');
    const inRepository = gitDir !== `${store}/git`;
    const info: SnapshotInfo = { store, top, prefix, gitDir, headTree, inRepository, leftOut: '' };
    const rules = [...CACHES, ...where.ignored.map((path) => `/${escapeGlob(prefix + path)}`)];
    const captured = await new Snapshot(workspace, info, signal).run(scripts.CAPTURE, rules);
    const leftOut = snapshotSchema.shape.leftOut.parse(captured.output.trim());
    return new Snapshot(workspace, { ...info, leftOut }, signal);
  }

  /** Files that match `watched` are seen even where git ignores them. */
  async compare(watched: string[]): Promise<Change[]> {
    const { output, truncated } = await this.run(scripts.COMPARE, watched);
    if (truncated) throw new SnapshotError('too many files changed');
    return parseChanges(output);
  }

  async readAtStart(path: string): Promise<string | null> {
    const { output } = await this.run(scripts.READ_AT_START, [path]);
    return output === '' ? null : output.slice(1);
  }

  async readNow(path: string): Promise<string> {
    return (await this.run(scripts.READ_NOW, [path])).output;
  }

  /** As of the last `compare`. */
  async patch(changes: Change[], options: string[]): Promise<string> {
    const paths = changes.flatMap(({ path, from }) => (from ? [from, path] : [path]));
    const pathspecs = paths.map((path) => `:(literal)${path}`);
    return (await this.run(scripts.PATCH, [...options, '--', ...pathspecs])).output;
  }

  async release(): Promise<void> {
    await this.run(scripts.RELEASE, []);
  }

  private run(script: string, args: string[]): ReturnType<typeof run> {
    const { store, top, prefix, gitDir, headTree, leftOut } = this.info;
    const named = new Set([prefix, ...args].flatMap((arg) => arg.split(/[/)]/)));
    const skipped = [...CACHES, ...BUILD_FOLDERS].filter((name) => !named.has(name));
    const env = {
      GK_STORE: store,
      GK_TOP: top,
      GK_PREFIX: prefix,
      GK_GIT_DIR: gitDir,
      GK_HEAD: headTree,
      GK_TRACKED_ONLY: leftOut === 'tracked-only' ? '1' : '',
      GK_SKIP: skipped.map((name) => `--exclude=${name}`).join(' '),
    };
    return run(this.workspace, script, args, env, this.signal);
  }
}

function parseChanges(raw: string): Change[] {
  const fields = raw.split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const changes: Change[] = [];
  for (let header = next(); header !== ''; header = next()) {
    const [, mode = '', before = '', after = '', status = ''] = header.split(' ');
    const content = { mode, before, after };
    if (status.startsWith('R')) changes.push({ ...content, change: 'renamed', from: next(), path: next() });
    else {
      const change = status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified';
      changes.push({ ...content, change, path: next() });
    }
  }
  return changes;
}
