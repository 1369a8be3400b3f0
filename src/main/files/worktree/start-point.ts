import { Refusal } from '../../../shared/errors';
import { remotesOf } from '../../forge/repository';
import { resolve } from '../../git/history';
import { fetchBranch } from '../../git/remotes';
import { Git } from '../../git/runner';
import { branchOf } from '../../git/status';
import type { FileAccess } from '../../opencode/link';
import { findBase } from '../landing/pull-request';
import { locateCheckout } from './create';

/** The commit that a new goal's base stands at, where it has one. A pull request that could not be opened is refused now. */
export async function startPointOf(
  link: FileAccess,
  directory: string,
  { pr, base = null }: { pr?: boolean | undefined; base?: string | null | undefined },
): Promise<string | undefined> {
  if (!pr && base === null) return undefined;
  const git = new Git(link, { cwd: (await locateCheckout(link, directory)).repository });
  const from = await branchOf(git);
  if (pr) return (await findBase(git, from, base)).baseTip;
  const local = await resolve(git, `${base}^{commit}`);
  const remote = local ? null : (await remotesOf(git, from))?.base;
  const tip = local ?? (remote && (await fetchBranch(git, remote, () => [base])).found?.tip);
  if (tip) return tip;
  throw new Refusal('not-found', `There is no branch or commit "${base}" to start from.`);
}
