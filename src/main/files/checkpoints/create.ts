import { isAbsolute, relative } from 'node:path';
import { reflog, resolve } from '../../git/history';
import { pathspecOf } from '../../git/paths';
import { Git, GitFailure } from '../../git/runner';
import { layoutOf, type Layout } from '../../git/status';
import { fileSystemOf } from '../../system/file-system';
import { foldersAbove, foldersHolding } from '../../system/file-system/names';
import { CACHES, MAX_UNTRACKED_FILES } from './limits';
import type { StoreInfo } from './store-info';
import type { Workspace } from './workspace';

/** Makes a goal's store, and learns what is fixed about its folder. */

const NO_CONVERSION = '* -text -filter -ident !eol !working-tree-encoding\n';
const SAMPLED_FILES = 200;

/** Where an undo writes files before it renames them, in the goal's folder so that both are on one file system. */
export const stagingOf = (prefix: string, goalId: string): string => `${prefix}.goalkeeper-${goalId}/`;

export interface Site {
  /** Of a store on this machine. A server has its own place for them. */
  localPath: string;
  dataFolder: string;
  /** Folders that globs name by their full paths. */
  namedFolders: string[];
}

export async function createStore(workspace: Workspace, site: Site, signal: AbortSignal): Promise<StoreInfo> {
  const { goalId, directory, remote, isWorktree } = workspace;
  const files = fileSystemOf(workspace);
  const [real, ...named] = await files.realPaths([directory, ...site.namedFolders]);
  if (!real) throw new GitFailure(`There is no folder ${directory}`);
  const git = new Git(workspace, { cwd: real, signal, isBrief: true });
  const found = await layoutOf(git);
  const isIgnored = found?.prefix && (await git.ask(['check-ignore', '--quiet', '.'])) !== null;
  const layout = isIgnored ? null : found;
  const { top = real, prefix = '', objectFormat = 'sha1' } = layout ?? {};
  const scope = isWorktree ? '' : prefix;

  const path = remote
    ? `${await files.home()}/.local/state/goalkeeper/guard/${goalId}`
    : site.localPath.replaceAll('\\', '/');
  await files.remove([path]);
  await files.makePrivateFolder(path);
  await initStore(git, path, objectFormat, layout !== null);

  const data = relative(directory, site.dataFolder).replaceAll('\\', '/');
  const holdsData = !remote && !/^\.\.(\/|$)/.test(data) && !isAbsolute(data);
  const own = [stagingOf(prefix, goalId), ...(holdsData ? [`${prefix}${data || 'goals'}/`] : [])];
  const inTop = git.with({ cwd: top, env: layout ? {} : { GIT_DIR: path, GIT_WORK_TREE: top } });
  return {
    path,
    top,
    prefix,
    scope,
    own,
    aliases: site.namedFolders.filter((_, at) => named[at] === real),
    ...(await survey(inTop, top, scope, own)),
    ...(await aboutRepository(inTop, layout)),
  };
}

export async function initStore(
  git: Git,
  path: string,
  objectFormat: string,
  hasRepository: boolean,
): Promise<void> {
  const files = fileSystemOf(git.machine);
  await git.run(['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`, path]);
  await files.write(`${path}/info/attributes`, Buffer.from(NO_CONVERSION));
  if (!hasRepository) await files.write(`${path}/info/exclude`, Buffer.from(CACHES.join('\n')));
}

export async function aboutRepository(
  git: Git,
  layout: Layout | null,
): Promise<Pick<StoreInfo, 'repository' | 'reflogStart'>> {
  if (!layout) return { repository: null, reflogStart: null };
  const [ignoresCase, head] = await Promise.all([
    git.ask(['config', '--bool', 'core.ignoreCase']),
    resolve(git, 'HEAD'),
  ]);
  return {
    repository: {
      gitDir: layout.gitDir,
      objects: `${layout.commonDir}/objects`,
      ignoresCase: ignoresCase === 'true',
    },
    reflogStart: (head && (await reflog(git, 1))[0]?.line) ?? null,
  };
}

export async function survey(
  git: Git,
  top: string,
  scope: string,
  own: string[],
): Promise<Pick<StoreInfo, 'crowds' | 'emptyFolders' | 'linksOut' | 'usualBits'>> {
  const files = fileSystemOf(git.machine);
  const pathspecs = [scope ? pathspecOf(scope) : '.', ...own.map((each) => `:(exclude,literal)${each}`)];
  const list = (...flags: string[]): Promise<string[]> =>
    git.fields(['ls-files', '-z', ...flags, '--', ...pathspecs]);
  const [staged, untracked, outermost] = await Promise.all([
    list('--stage'),
    list('--others', '--exclude-standard'),
    list('--others', '--exclude-standard', '--directory'),
  ]);
  const pathIn = (line: string): string => line.slice(line.indexOf('\t') + 1);
  const nested = untracked.filter((path) => path.endsWith('/'));
  const inNested = await Promise.all(
    nested.map(async (folder) => {
      const inside = git.with({
        cwd: `${top}/${folder}`,
        env: { GIT_DIR: undefined, GIT_WORK_TREE: undefined },
      });
      return (await inside.fields(['ls-files', '-z'])).length > MAX_UNTRACKED_FILES ? [folder] : [];
    }),
  );
  const crowds = [...inNested.flat(), ...crowdsIn(untracked, new Set(outermost))];
  const loose = untracked.filter((path) => !crowds.some((crowd) => path.startsWith(crowd)));

  const everyNth = Math.ceil(staged.length / SAMPLED_FILES);
  const tracked = staged.filter((line, at) => at % everyNth === 0 || line.startsWith('120000')).map(pathIn);
  const paths = [...tracked, ...loose];
  const stats = await files.stat(paths.map((path) => `${top}/${path}`));
  const links = paths.filter((_, at) => stats[at]?.kind === 'link').map((path) => `${top}/${path}`);
  const [targets, kinds] = await Promise.all([files.realPaths(links), files.stat(links, { follow: true })]);
  const leaves = (at: number): boolean =>
    kinds[at]?.kind === 'folder' && !`${targets[at]}/`.startsWith(`${top}/`);

  const counts = new Map<number, number>([[0o644, 0.5]]);
  for (const stat of stats)
    if (stat?.kind === 'file') counts.set(stat.bits & 0o666, (counts.get(stat.bits & 0o666) ?? 0) + 1);
  const filled = new Set(foldersHolding(untracked));
  return {
    crowds,
    emptyFolders: outermost.filter(
      (path) => path.endsWith('/') && !filled.has(path) && !nested.includes(path),
    ),
    linksOut: links.filter((_, at) => leaves(at)).map((link) => link.slice(top.length + 1)),
    usualBits: [...counts].reduce((most, next) => (next[1] > most[1] ? next : most))[0],
  };
}

/** The fewest and innermost untracked folders without which the untracked files are within the limit. */
function crowdsIn(untracked: string[], outermost: Set<string>): string[] {
  if (untracked.length <= MAX_UNTRACKED_FILES) return [];
  const counts = new Map<string, number>();
  for (const path of untracked) {
    const folders = foldersAbove(path);
    const first = folders.findIndex((folder) => outermost.has(folder));
    for (const folder of first < 0 ? [] : folders.slice(first))
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  const [crowd] = [...counts]
    .filter(([, count]) => count > most * 0.9)
    .map(([folder]) => folder)
    .sort((a, b) => b.length - a.length);
  if (!crowd || most < MAX_UNTRACKED_FILES / 100) return [];
  return [
    crowd,
    ...crowdsIn(
      untracked.filter((path) => !path.startsWith(crowd)),
      outermost,
    ),
  ];
}
