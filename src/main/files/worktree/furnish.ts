import type { Git, LeasedGit } from '../../git/runner';
import { SUBMODULE_MODE } from '../../git/trees';
import { fileSystemOf } from '../../system/file-system';
import { repointEnvironment } from './python-environment';

/** Gives a new worktree what a commit does not hold. `from` is in the checkout that has those files, and `to` in the worktree. */

/** Copies the uncommitted and ignored files that match, and resolves to them. */
export async function copyFiles(
  from: Git,
  to: LeasedGit,
  pathspecs: string[],
  except = new Set<string>(),
): Promise<string[]> {
  // Husky and its like keep the hooks in an ignored folder. Without it, git runs none and says nothing.
  const hooks = await from.ask(['config', 'core.hooksPath']);
  const specs = [...pathspecs, ...(hooks && !/^([/~]|.:|\.\.)/.test(hooks) ? [`:(literal)${hooks}`] : [])];
  if (specs.length === 0) return [];
  const files = fileSystemOf(from.machine);
  const listed = [
    ...new Set(await from.fields(['ls-files', '-z', '--others', '--modified', '--', ...specs])),
  ];
  const stats = await files.stat(listed.map((path) => `${from.place.cwd}/${path}`));
  const paths = listed.filter(
    (path, at) => !except.has(path) && (stats[at]?.kind === 'file' || stats[at]?.kind === 'link'),
  );
  await files.copy(
    paths.map((path) => ({ from: `${from.place.cwd}/${path}`, to: `${to.place.cwd}/${path}` })),
  );
  const environments = paths.flatMap((path) => /^(.+)\/pyvenv\.cfg$/.exec(path)?.[1] ?? []);
  const worktree = { repository: from.place.cwd, path: to.place.cwd };
  for (const folder of from.machine.remote ? [] : environments) {
    const pair = { from: `${worktree.repository}/${folder}`, to: `${worktree.path}/${folder}` };
    await repointEnvironment(pair.to, [pair], worktree);
  }
  return paths;
}

/**
 * Clones each submodule from the checkout's own copy, which needs no network and has its unpushed commits. One that
 * the checkout has not fetched stays empty, as it is there. Resolves to those that could not be cloned.
 */
export async function cloneSubmodules(from: Git, to: LeasedGit): Promise<string[]> {
  const files = fileSystemOf(from.machine);
  const failed: string[] = [];
  for (const line of await to.fields(['ls-files', '-z', '--stage'])) {
    if (!line.startsWith(SUBMODULE_MODE)) continue;
    const [commit = '', path] = [line.split(' ')[1], line.slice(line.indexOf('\t') + 1)];
    const [source, clone] = [
      from.with({ cwd: `${from.place.cwd}/${path}` }),
      to.with({ cwd: `${to.place.cwd}/${path}` }),
    ];
    const [isFetched, isThere] = await files.stat([source, clone].map(({ place }) => `${place.cwd}/.git`));
    if (!isFetched || isThere) continue;
    const passes = async (git: Git, args: string[]): Promise<boolean> =>
      (await git.run(args, { answers: 'any' })).exitCode === 0;
    const isCloned =
      (await passes(to, ['clone', '--quiet', '--no-checkout', source.place.cwd, clone.place.cwd])) &&
      (await passes(clone, ['checkout', '--quiet', '--detach', commit]));
    if (!isCloned) {
      failed.push(path);
      continue;
    }
    const url = await source.ask(['config', 'remote.origin.url']);
    if (url) await clone.run(['remote', 'set-url', 'origin', url]);
    failed.push(...(await cloneSubmodules(source, clone)).map((inner) => `${path}/${inner}`));
  }
  return failed;
}
