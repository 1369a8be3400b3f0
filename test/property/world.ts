import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Shell } from '../../src/main/system/shell';
import type { Random } from '../simulation/random';
import { morning } from '../support/morning';
import { differing, doubledIn, lacking, marksOf, readFiles, writeFile, type Files } from './disk';

/** One seed's repository, and the record of who did what in it. */

/** The person's alone, and written only while a rule ignores them. */
export const PRIVATE = { '.env': '.env', 'data/app.db': 'data/', 'local.cfg': 'local.cfg' };
export const UPSTREAM = ['up1', 'up2'];

export const SETTINGS = {
  plain: {},
  'text=auto': { attributes: '* text=auto\n' },
  autocrlf: { config: ['core.autocrlf', 'true'] },
  filter: { attributes: '*.ipynb filter=strip\n', config: ['filter.strip.clean', 'sed /OUTPUT/d'] },
};

export interface Goal {
  /** It is the author in its agent's marks. */
  name: string;
  isWorktree: boolean;
  commitsEachRound: boolean;
  folder: string;
  api: Awaited<ReturnType<ReturnType<typeof morning>['night']>>;
  start: Files;
  /** The marks that each round wrote. */
  rounds: string[][];
  /** Others' marks that the agent moved to another file, and that it kept or dropped in a conflict. */
  moved: Set<string>;
  resolved: Set<string>;
  /** Moved marks where git may see no rename: the file was rewritten in the same round, or its old name was used again. */
  reworked: Set<string>;
  /** The marks that each renamed file had, by its old name. */
  renamed: Map<string, string[]>;
  /** Paths in its folder that anybody else has changed since it began. */
  shared: Set<string>;
  /** The branch as it would be without this goal, while some commit is just that. */
  without: string | null;
  /** Its files as they were when they went, with its worktree or to a pull request. */
  away?: Files;
  /** The person or another goal has committed in its folder, or it has landed. */
  isCommittedByOthers?: boolean;
  /** The marks on the branch after its last landing. */
  landed: Set<string>;
  /** Those that its review then added. */
  shownAtLanding: Set<string>;
  /** Lines of the start or upstream that the branch lacked, and that only its commit or landing gave it, as under a new name. */
  given: Set<string>;
  /** Others' lines that first came into a commit in a file that its agent had renamed. */
  swept: Set<string>;
  /** Lines of others that its agent's commits took off the branch. */
  dropped: Set<string>;
  /** The marks that the last push had added or taken out, and those of any that had the person's edits too. */
  pushed: Set<string>;
  askedFor: Set<string>;
  /** The marks of the files that the person left out of a landing. */
  leftOut: Set<string>;
  /** Each path that a review showed before a push. */
  reviewed: Set<string>;
}

export class Violation extends Error {}

export function must(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Violation(what);
}

export function none(found: string[], what: string) {
  must(found.length === 0, `${what}: ${found.join(', ')}`);
}

export const authorOf = (mark: string) => mark.replace(/[<>\d]/g, '');

export class World {
  readonly project: ReturnType<typeof morning>;
  readonly goals: Goal[] = [];
  readonly story: string[] = [];
  readonly reached = new Set<string>();
  /** Who has ever taken each mark out of a file. */
  readonly removers = new Map<string, Set<string>>();
  /** Goals that have work in a commit of the person's branch. */
  readonly committed = new Set<string>();
  hasOrigin = false;
  private readonly cleanUps: (() => void)[] = [];
  private marks = 0;
  private commits = 0;

  constructor(
    private readonly random: Random,
    private readonly pipeWith: (env: NodeJS.ProcessEnv) => Shell['pipe'],
  ) {
    this.project = morning({}, { setup: '', pipeWith, onEnd: (cleanUp) => this.cleanUps.unshift(cleanUp) });
  }

  get root() {
    return this.project.root;
  }

  end = () => this.cleanUps.forEach((cleanUp) => cleanUp());
  below = (limit: number) => this.random.between(0, limit - 1);
  chance = (share: number) => this.random.chance(share);
  pick = <Item>(items: Item[]): Item => items[this.below(items.length)];
  weighted = <Name extends string>(weights: Record<Name, number>) =>
    this.pick(
      Object.entries<number>(weights).flatMap(([name, weight]) => Array<Name>(weight).fill(name as Name)),
    );
  mark = (author: string) => `<${author}${++this.marks}>`;
  /** A story takes a second or two, and real commits are further apart. */
  nextDate = () => `--date=@${1_000_000_000 + ++this.commits} +0000`;
  tell = (line: string) => void this.story.push(line);
  reach = (outcome: string) => void this.reached.add(outcome);

  /** Null where git fails. */
  async tryGit(cwd: string, args: string[], input?: string, env = {}) {
    const options = { cwd, env, timeoutMs: 600_000, input: input ? Buffer.from(input, 'latin1') : undefined };
    const { exitCode, stdout } = await this.pipeWith(this.project.env)('git', args, options);
    return exitCode === 0 ? stdout.toString('latin1').trimEnd() : null;
  }

  async git(...call: Parameters<World['tryGit']>) {
    const printed = await this.tryGit(...call);
    if (printed === null) throw new Error(`The test's own "git ${call[1].join(' ')}" failed.`);
    return printed;
  }

  async addOrigin() {
    const origin = join(this.project.home, 'origin.git');
    await this.git(this.root, ['init', '-q', '--bare', '-b', 'main', '--template=', origin]);
    await this.git(this.root, ['remote', 'add', 'origin', origin]);
    await this.git(this.root, ['push', '-q', 'origin', 'main']);
    this.hasOrigin = true;
  }

  removed(marks: string[], by: string) {
    for (const mark of marks) this.removers.set(mark, (this.removers.get(mark) ?? new Set()).add(by));
  }

  wasRemovedBy = (mark: string, { name }: Goal) => this.removers.get(mark)?.has(name) ?? false;
  wasRemovedByOthers = (mark: string, { name }: Goal) =>
    [...(this.removers.get(mark) ?? [])].some((by) => by !== name);

  /** Runs `act`, and notes what it did to the folder as the work of `by`. */
  async watch<Result>(folder: string, by: string, act: () => Promise<Result> | Result) {
    const before = readFiles(folder);
    const result = await act();
    return { result, ...this.note(folder, by, before) };
  }

  note(folder: string, by: string, before: Files) {
    const after = readFiles(folder);
    const [changed, gone] = [differing(before, after), lacking(marksOf(before), marksOf(after))];
    this.removed(gone, by);
    // A checkout can bring back a file that the agent has renamed.
    this.removed(lacking(doubledIn(after), new Set(doubledIn(before))), 'a copy');
    for (const goal of this.goals)
      if (goal.folder === folder && goal.name !== by) for (const path of changed) goal.shared.add(path);
    return { before, after, changed, gone };
  }

  /** Copies a repository that is made once for each kind of settings. */
  async furnish(kind: keyof typeof SETTINGS) {
    const template = join(tmpdir(), `template-${kind}`);
    if (!existsSync(template)) await this.makeTemplate(template, SETTINGS[kind]);
    cpSync(template, this.root, { recursive: true });
    // Git takes a file whose time it does not know for a changed one, until it has looked.
    await this.git(this.root, ['update-index', '-q', '--refresh']);
    this.tell(`The repository is of the kind "${kind}".`);
  }

  private async makeTemplate(
    folder: string,
    { attributes, config }: { attributes?: string; config?: string[] },
  ) {
    let count = 0;
    const lines = (length: number, end = '\n') =>
      Array.from({ length }, () => `<start${++count}>${end}`).join('');
    const write = (path: string, text: string, bits = 0o644) => writeFile(folder, path, { text, bits });
    const git = (...args: string[]) => this.git(folder, args);
    const commit = async (message: string) => (await git('add', '-A'), git('commit', '-qm', message));
    mkdirSync(folder);
    await git('init', '-qb', 'main', '--template=');
    for (const setting of [config ?? [], ['gc.auto', '0'], ['maintenance.auto', 'false']])
      if (setting.length > 0) await git('config', ...setting);
    const [a, b] = [lines(12), lines(12)];
    write('a.txt', a);
    write('src/b.txt', b);
    write('old.txt', lines(3));
    write('crlf.txt', lines(8, '\r\n'));
    write('own.txt', lines(8), 0o600);
    write('run.sh', lines(8), 0o755);
    write('book.ipynb', `${lines(8)}OUTPUT ${lines(1)}`);
    write('gen/out.js', lines(2));
    write('.gitignore', '*.log\n# 1\n# 2\nlocal.cfg\n# 3\n# 4\n');
    if (attributes) write('.gitattributes', attributes);
    await commit('Start');
    // Upstream's commits are made beside the files, which a checkout would convert.
    const env = { GIT_INDEX_FILE: join(folder, '.git/upstream-index') };
    const aside = (input: string, ...args: string[]) => this.git(folder, args, input, env);
    const changes = [
      { 'a.txt': `<upstream1>\n${a}`, 'theirs.txt': '<upstream2>\n' },
      { 'src/b.txt': b.replace(/.*\n$/, '<upstream3>\n'), 'old.txt': null },
    ];
    for (const [at, name] of UPSTREAM.entries()) {
      await aside('', 'read-tree', 'main');
      for (const [path, text] of Object.entries(changes[at])) {
        const entry = text
          ? `100644 ${await aside(text, 'hash-object', '-w', '--stdin')}`
          : `0 ${'0'.repeat(40)}`;
        await aside(`${entry}\t${path}\n`, 'update-index', '--index-info');
      }
      await git(
        'branch',
        name,
        await aside(name, 'commit-tree', '-p', 'main', await aside('', 'write-tree')),
      );
    }
    await git('repack', '-qadn');
  }
}
