import { posix } from 'node:path';
import { isNewSecret } from '../../../shared/apart';
import type { LandOptions } from '../../../shared/landing';
import { BY_CHOICE, MAY_HOLD_SECRETS } from '../../../shared/landing-words';
import { isSecretFile } from '../../../shared/secret-files';
import { listTree } from '../../git/trees';
import { whyLeftOut } from '../change/change';
import type { Change } from '../change/work';
import type { Source } from './source';

/** Which of the goal's files land, by the person's word and the rules. */

export type Choices = Pick<LandOptions, 'with' | 'without' | 'withMyEdits'>;

export const NO_CHOICES: Choices = { with: [], without: [], withMyEdits: false };

/** Each typed path from the root of the checkout, where it may start there or at the goal's folder. */
export function meaningsOf({ store: { info } }: Source, typed: string): string[] {
  const path = typed.replaceAll('\\', '/');
  const meanings = path.startsWith(`${info.top}/`)
    ? [path.slice(info.top.length + 1)]
    : [posix.join(info.prefix, path), posix.normalize(path)];
  return [...new Set(meanings.map((each) => each.replace(/\/$/, '')))];
}

/** Matches a file, or all in a folder. */
export function matcherOf(source: Source, typed: string[]): (path: string) => boolean {
  const named = new Set(typed.flatMap((each) => meaningsOf(source, each)));
  return (path) => {
    for (let name = path.toWellFormed(); named.size > 0; name = posix.dirname(name)) {
      if (named.has(name)) return true;
      if (name === '.') break;
    }
    return false;
  };
}

export interface Sorted {
  landing: Change[];
  /** With the reason, as a clause. */
  leftOut: Map<Change, string>;
  /** They wait for the person's word. */
  unsure: Change[];
}

/** In the person's folder, a file that changed only while the checks ran may be their edit too. */
export const mayBePersons = ({ goal }: Source, { isUnsure, byAgent, isOutput }: Change): boolean =>
  isUnsure || (!goal.worktree && !byAgent && !isOutput);

/** Secret files that are new to the tree, though the goal only changed them, as it can the person's own `.env`. */
async function uncommittedSecrets({ git, change }: Source, tree: string): Promise<Set<Change>> {
  const secrets = change.listed.filter((one) => one.change !== 'deleted' && isSecretFile(one.path));
  const committed = await listTree(
    git,
    tree,
    secrets.flatMap(({ keys }) => keys),
  );
  return new Set(secrets.filter(({ keys }) => !keys.some((key) => committed.has(key))));
}

/** `tree` is the one that the work goes into. */
export async function sortChanges(source: Source, choices: Choices, tree: string): Promise<Sorted> {
  const uncommitted = await uncommittedSecrets(source, tree);
  const mayHoldSecrets = (change: Change): boolean =>
    isNewSecret(change) || change.copyOf !== undefined || uncommitted.has(change);
  const [isWanted, isUnwanted] = [matcherOf(source, choices.with), matcherOf(source, choices.without)];
  const sorted: Sorted = { landing: [], leftOut: new Map(), unsure: [] };
  for (const change of source.change.listed) {
    const { path, from = path } = change;
    const isNamed = isWanted(path) || isWanted(from);
    const why =
      isUnwanted(path) || isUnwanted(from)
        ? BY_CHOICE
        : isNamed
          ? null
          : (whyLeftOut(source.store, change) ?? (mayHoldSecrets(change) ? MAY_HOLD_SECRETS : null));
    if (why) sorted.leftOut.set(change, why);
    else if (mayBePersons(source, change) && !isNamed && !choices.withMyEdits) sorted.unsure.push(change);
    else sorted.landing.push(change);
  }
  return sorted;
}
