import { posix } from 'node:path';
import { listPaths } from '../../../shared/undo';
import type { LeasedGit } from '../../git/runner';
import { statusOf } from '../../git/status';
import { diffTrees, LINK_MODE, SUBMODULE_MODE, type Entry } from '../../git/trees';
import { checkoutOf } from '../../goals/files/lease';
import { foldersAbove, foldersHolding } from '../../system/file-system/names';
import type { Job } from '../api';
import { changeIn } from '../change/change';
import { isGenerated } from '../checkpoints/limits';
import { treeIn, type Store } from '../checkpoints/store';
import type { Workspace } from '../checkpoints/workspace';
import { workspaceOf } from '../workspace';
import { runSetup } from '../worktree/set-up';
import { checkOutAll, originOf, type Origin } from './checkout';
import { Copies, type Copy } from './copies';
import { openTrialFolder, trialRootIn } from './folder';
import { frozenIn, linkedElsewhere, type Frozen } from './installed';
import { Places } from './places';
import { filesNaming, repointFiles } from './repoint';
import { markPassed } from './remade';
import { Surroundings, variablesOf } from './surroundings';
import type { Trial, TrialRequest } from './trial';
import { TrialVoid } from './void';
import { INSTALLED, wantedFrom, type Wanted } from './wanted';

/** Puts one tree after another into a trial's folder. */

interface Parts {
  job: Job;
  store: Store;
  request: TrialRequest;
  git: LeasedGit;
  origin: Origin;
  places: Places;
  wanted: Wanted;
  variables: Map<string, string>;
}

const withoutSlash = (path: string): string => path.replace(/\/$/, '');

export class Stage implements Trial {
  readonly git: LeasedGit;
  readonly directory: string;
  readonly workspace: Workspace;
  readonly brought = new Set<string>();
  unbuilt: string[] = [];
  private readonly doubts: string[] = [];
  private readonly copies: Copies;
  private readonly surroundings: Surroundings;
  /** Null before the first tree. */
  private frozen: Frozen[] | null = null;
  /** The folder held a tree before the last one was written. */
  private wasUsed = false;

  static async open(job: Job, store: Store, request: TrialRequest): Promise<Stage> {
    const { goal, lease } = job;
    const { files, info } = store;
    const home = await openTrialFolder(store, goal.id);
    const variables = await variablesOf(workspaceOf(goal, job.access), home, request.signal);
    const places = new Places(
      home,
      trialRootIn(home, goal.id),
      variables.get('HOME') ?? (await files.home()),
    );
    const git = lease.git({ cwd: places.root, redact: store.redact, signal: request.signal });
    const from = info.repository ? git.with({ cwd: info.top }) : store.onDisk;
    const origin = await originOf(from, [`${info.path}/objects`]);
    if (!origin) throw new TrialVoid(`${info.top} is no longer a git repository.`);

    const worktrees = info.repository ? await from.lines(['worktree', 'list', '--porcelain']) : [];
    const others = worktrees.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? []);
    for (const folder of [info.top, ...others]) places.addCheckout(folder);
    for (const alias of [goal.directory, ...info.aliases])
      places.addCheckout(withoutSlash(alias.replaceAll('\\', '/')), info.prefix);

    const change = await changeIn(store, goal.files.history?.checkpoints ?? []);
    const wanted = await wantedFrom(
      store,
      from,
      new Set([...request.withheld, ...change.all.flatMap(({ keys }) => keys)]),
    );
    const stage = new Stage({ job, store, request, git, origin, places, wanted, variables });
    await stage.surroundings.read(await stage.onlyInCheckout());
    return stage;
  }

  private constructor(private readonly parts: Parts) {
    const { job, store, git, places, variables } = parts;
    const workspace = workspaceOf(job.goal, job.access);
    const inHome = git.with({ cwd: places.home });
    const commands = [...workspace.checks.map(({ command }) => command), job.goal.worktree?.setup ?? ''];
    this.git = git;
    this.directory = withoutSlash(posix.join(places.root, store.info.prefix));
    this.copies = new Copies(inHome, places, this.doubt);
    this.surroundings = new Surroundings({
      git: inHome,
      workspace,
      places,
      copies: this.copies,
      doubt: this.doubt,
      commands,
      variables,
    });
    const checkReport = workspace.checkReport && places.repoint(workspace.checkReport);
    this.workspace = { ...workspace, directory: this.directory, shell: this.surroundings.shell, checkReport };
  }

  private readonly doubt = (why: string): void => void this.doubts.push(why);

  /** What a worktree's check may name in the person's checkout, and no tree has: whether each is a dependency. */
  private async onlyInCheckout(): Promise<Map<string, boolean>> {
    const { worktree } = this.parts.job.goal;
    if (!worktree) return new Map();
    const { ignored } = await statusOf(this.git.with({ cwd: worktree.repository }));
    const environments = ignored.flatMap((path) => /^(.+\/)pyvenv\.cfg$/.exec(path)?.[1] ?? []);
    const paths = [
      ...environments,
      ...ignored.filter((path) => !environments.some((each) => path.startsWith(each))),
    ];
    return new Map(
      paths.flatMap((path): [string, boolean][] => {
        const [full, isDependency] = [
          `${worktree.repository}/${withoutSlash(path)}`,
          INSTALLED.test(path) || environments.includes(path),
        ];
        return isDependency || !isGenerated(path) ? [[full, isDependency]] : [];
      }),
    );
  }

  show = async (tree: string): Promise<void> => {
    const { store, places, wanted, request } = this.parts;
    let entries = await this.checkOut(tree);
    const isFile = (folder: string): boolean =>
      (entries.get(withoutSlash(folder))?.mode ?? SUBMODULE_MODE) !== SUBMODULE_MODE;
    const isFree = (path: string): boolean =>
      !entries.has(withoutSlash(path)) && !foldersAbove(path).some(isFile);
    const copyOf =
      (isDependency: boolean) =>
      (path: string): Copy => ({
        from: store.full(path),
        to: `${places.root}/${withoutSlash(path)}`,
        isDependency,
      });
    const inRoot = [
      ...wanted.dependencies.filter(isFree).map(copyOf(true)),
      ...wanted.others.filter(isFree).map(copyOf(false)),
    ];
    const { made, isNewer } = await this.copies.bring(inRoot);
    // Make takes a file for up to date if it is newer than its sources, so those are written anew.
    if (isNewer && this.wasUsed) await store.files.remove([`${places.home}/indexes`]);
    const folders = new Set(made.length > 0 ? foldersHolding([...entries.keys()]) : []);
    const hasCovered = made.some(({ to }) => folders.has(`${to.slice(places.root.length + 1)}/`));
    if (hasCovered || (isNewer && this.wasUsed)) entries = await this.checkOut(tree);

    this.brought.clear();
    for (const path of [
      ...[...wanted.untracked].filter(isFree),
      ...(await this.repointTree(entries, inRoot)),
    ])
      this.brought.add(path);
    const stale = await this.examine(tree, entries, inRoot);
    this.unbuilt = wanted.unbuilt;
    if (this.doubts.length === 0 && (await this.setUp(stale.length > 0))) this.unbuilt = [];
    else this.doubts.push(...stale);
    const [why] = this.doubts;
    if (why && !request.isForHooksOnly) throw new TrialVoid(why);
  };

  markPassed(): Promise<void> {
    const { store, wanted } = this.parts;
    return markPassed(store, [...wanted.dependencies, ...wanted.others]);
  }

  private async checkOut(tree: string): Promise<Map<string, Entry>> {
    const { job, store, git, origin, places, wanted, request } = this.parts;
    const indexes = `${places.home}/indexes`;
    this.wasUsed = Boolean((await store.files.stat([indexes]))[0]);
    await store.files.makePrivateFolder(indexes);
    const kept = [...wanted.dependencies, ...wanted.others].map((path) => `${places.root}/${path}`);
    const checkout = { git, origin, indexes, commit: request.commit, tree, kept, doubt: this.doubt };
    const entries = await checkOutAll(checkout, [store.info.top, checkoutOf(job.goal)]);
    // A tree may have no file in the goal's own folder.
    await store.files.makePrivateFolder(this.directory);
    return entries;
  }

  /** Resolves to the tree's links and files that now differ from it. */
  private async repointTree(entries: Map<string, Entry>, inRoot: Copy[]): Promise<string[]> {
    const { job, store, git, places } = this.parts;
    const { root } = places;
    const { top } = store.info;
    const paths = [...entries].flatMap(([path, { mode }]) => (mode === LINK_MODE ? `${root}/${path}` : []));
    const links = (await store.files.survey(paths, []))
      .flatMap((survey) => survey.links)
      .map(({ path, target }) => ({ path: top + path.slice(root.length), target }));
    const known = this.copies.fromOutside.length;
    const relinked = await this.copies.relinked(links, { from: top, to: root, isDependency: false });
    await store.files.link(relinked);
    if (this.copies.fromOutside.length > known) await this.copies.bring(inRoot);

    const naming = await filesNaming(git, places.names, [], ['.']);
    // The worktree goes once the work has landed, so a file that needs it would pass here and fail there.
    const bound = job.goal.worktree && naming.length > 0 ? await filesNaming(git, [top], [], ['.']) : [];
    if (bound.length > 0)
      this.doubt(`The full path of the goal's worktree is written in ${listPaths(bound, 3)}.`);
    const rewritten = await repointFiles(
      git,
      places,
      naming.map((path) => `${root}/${path}`),
    );
    return [...relinked.map(({ path }) => path), ...rewritten].map((path) => path.slice(root.length + 1));
  }

  /** Resolves to a sentence on each thing that was made from other code than the tree's. */
  private async examine(tree: string, entries: Map<string, Entry>, inRoot: Copy[]): Promise<string[]> {
    const { job, store, git, places } = this.parts;
    if (!this.frozen) {
      const all = [...inRoot, ...this.copies.fromOutside];
      const folders = all.flatMap(({ to, isDependency }) => (isDependency ? to : []));
      const marks = await store.files.stat(folders.map((folder) => `${folder}/pyvenv.cfg`));
      await this.surroundings.askTools(
        [...entries.keys()],
        this.directory,
        folders.filter((_, at) => marks[at]),
      );
      this.doubts.push(...(await linkedElsewhere(git, entries, this.copies.linksOut)));
      this.frozen = (await frozenIn(git, places, all)).filter(
        ({ remadeBy }) => !this.workspace.checks.some(({ command }) => remadeBy.test(command)),
      );
    }
    if (this.frozen.length === 0) return [];
    // It may have been made at any time since the start.
    const checkpoints = job.goal.files.history?.checkpoints ?? [];
    const ends = [checkpoints[0], checkpoints.at(-1)].flatMap((one) => (one ? treeIn('git', one) : []));
    const edits = (await Promise.all(ends.map((end) => diffTrees(git, end, tree)))).flat();
    return this.frozen.flatMap((one) => (edits.some(({ path }) => one.isMadeFrom(path)) ? one.why : []));
  }

  /** False where it did not run. */
  private async setUp(hasStale: boolean): Promise<boolean> {
    const { job, request, wanted } = this.parts;
    const command = job.goal.worktree?.setup;
    const isNeeded = request.setUp === 'always' || (request.setUp && (hasStale || wanted.wasBuilt));
    if (!command || !isNeeded) return false;
    const failure = await runSetup(this.workspace, command, this.directory, request.signal);
    if (failure) throw new TrialVoid('The set-up command fails on it.', failure);
    return true;
  }
}
