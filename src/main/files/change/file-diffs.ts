import type { FileDiff } from '../../../shared/checkpoint';
import { sizesOf } from '../../git/blobs';
import { quotedAsByGit } from '../../git/paths';
import { redactPatch } from '../../system/redact';
import { digest, LINKED } from '../checkpoints/entries';
import type { Store } from '../checkpoints/store';
import { DIFF, fromFolder, isWithheld, selections, shownIn, type GoalChange } from './change';
import { fingerprintOf, type Change } from './work';

const DEFAULT_MAX_CHARS = 5_000_000;
/** A few small files are counted and read in one command. Git takes a larger file for binary then, and skips it. */
const FEW_FILES = 100;
const SMALL_FILE = 'core.bigFileThreshold=200k';
/** Of the files whose patches are read in one command. */
const BATCH_BYTES = 8_000_000;
const GENERATED =
  /(^|\/)((package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|go\.sum|(dist|build|out|vendor|coverage|generated|__generated__|__snapshots__)\/.*)$|\.(lock|lockb|map|snap|log|svg|min\.\w+|generated\.\w+|pb\.go)$/;

export interface DiffOptions {
  /** That round's change alone. */
  round?: number;
  /** From the goal's folder. A renamed file is found by either name. */
  paths?: string[];
  /** For all patches together. */
  maxChars?: number;
  ignoreWhitespace?: boolean;
  /** Only names and counts. */
  patches?: false;
}

interface Counted {
  added: number;
  removed: number;
  isBinary: boolean;
  patch?: string;
}

/** It writes nothing, so several can run at once. */
export async function fileDiffs(store: Store, whole: GoalChange, options: DiffOptions): Promise<FileDiff[]> {
  const { prefix } = store.info;
  const { paths, maxChars = DEFAULT_MAX_CHARS } = options;
  const asked = paths && new Set(paths);
  const changes = whole.listed.filter(
    ({ path, from = path }) => !asked || [path, from].some((one) => asked.has(fromFolder(prefix, one))),
  );
  const flags = options.ignoreWhitespace ? ['-w'] : [];
  const reader = new DiffReader(store, whole, flags);
  const stored = changes.filter(({ isLarge }) => !isLarge);
  const counts = await (options.patches !== false && stored.length <= FEW_FILES
    ? reader.count(stored, true)
    : // A file that only moved has no lines to count.
      reader.count(
        stored.filter(({ before, after }) => before !== after),
        false,
      ));
  const secrets = new Set(changes.filter((change) => isWithheld(store, change)));
  const reasonOf = (change: Change): FileDiff['omitted'] => {
    if (secrets.has(change)) return 'secret';
    return change.isLarge ? 'too-large' : counts.get(change)?.isBinary ? 'binary' : null;
  };
  const showable = options.patches === false ? [] : changes.filter((change) => !reasonOf(change));
  const patches = await reader.patchesWithin(maxChars, showable, counts);

  return changes.flatMap((change) => {
    const { added = 0, removed = 0 } = counts.get(change) ?? {};
    const reason = reasonOf(change);
    const isRespaced =
      change.change === 'modified' && change.before !== change.after && added + removed === 0;
    if (options.ignoreWhitespace && isRespaced && !reason) return [];
    const patch = patches.get(change) ?? '';
    const omitted = reason ?? (patch || options.patches === false ? null : 'too-large');
    const version = digest(fingerprintOf(change), change.before, change.after);
    return Object.assign(shownIn(store, change), { added, removed, version, patch, omitted });
  });
}

class DiffReader {
  constructor(
    private readonly store: Store,
    private readonly whole: GoalChange,
    private readonly flags: string[],
  ) {}

  async count(changes: Change[], withPatches: boolean): Promise<Map<Change, Counted>> {
    const { store } = this;
    const counts = new Map<string, Counted>();
    const patches = new Map<string, string>();
    const git = store.git.with({ config: withPatches ? [SMALL_FILE] : [] });
    for (const selection of selections(this.whole, changes, true)) {
      const args = [...DIFF, '-z', '--numstat', ...(withPatches ? ['-p'] : []), ...this.flags, ...selection];
      const printed = await store.recall('large', args.join('\0'), () => git.text(args));
      // An empty record ends the counts.
      const end = printed.includes('\0\0') ? printed.indexOf('\0\0') + 1 : printed.length;
      addPatches(patches, printed.slice(end + 1));
      for (const [, added, removed, key = ''] of printed
        .slice(0, end)
        .matchAll(/([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?([^\0]+)\0/g))
        counts.set(key, {
          added: Number(added) || 0,
          removed: Number(removed) || 0,
          isBinary: added === '-',
        });
    }
    const none = { added: 0, removed: 0, isBinary: false };
    const found = new Map(
      changes.map((change): [Change, Counted] => [
        change,
        {
          ...(counts.get(change.keys.at(-1) ?? '') ?? none),
          patch: withPatches ? (patches.get(headerOf(change)) ?? '') : undefined,
        },
      ]),
    );
    const skipped = withPatches ? changes.filter((change) => found.get(change)?.isBinary) : [];
    return skipped.length === 0 ? found : new Map([...found, ...(await this.count(skipped, false))]);
  }

  /** Source comes first, and small patches before large ones, so that one file cannot crowd out many. */
  async patchesWithin(
    maxChars: number,
    changes: Change[],
    counts: Map<Change, Counted>,
  ): Promise<Map<Change, string>> {
    const leastChars = (change: Change): number => {
      const { patch, added = 0, removed = 0 } = counts.get(change) ?? {};
      return patch?.length ?? 2 * (added + removed) + 2 * change.keys.join().length + 40;
    };
    const ranked = changes
      .map((change) => ({
        change,
        rank: change.byAgent && !GENERATED.test(change.path) ? 0 : 1,
        least: leastChars(change),
      }))
      .sort((a, b) => a.rank - b.rank || a.least - b.least);
    let room = maxChars;
    const hopeful = ranked.flatMap(({ change, least }) =>
      least <= room && (room -= least) >= 0 ? change : [],
    );
    const unread = await this.read(
      hopeful.filter((change) => counts.get(change)?.patch === undefined),
      maxChars,
    );

    const patches = new Map<Change, string>();
    room = maxChars;
    for (const change of hopeful) {
      const raw = counts.get(change)?.patch ?? unread.get(headerOf(change)) ?? '';
      // A mask can be longer than what it hides.
      const patch =
        raw.length > room ? raw : redactPatch(raw, this.store.redact).replaceAll(LINKED, '').toWellFormed();
      if (patch.length > room) continue;
      room -= patch.length;
      patches.set(change, patch);
    }
    return patches;
  }

  /** By header. Patches over `maxChars` are dropped as they come, and reading ends once that much is held. */
  private async read(changes: Change[], maxChars: number): Promise<Map<string, string>> {
    const { git } = this.store;
    const sizes = await sizesOf(
      git,
      changes.flatMap(({ before, after }) => [before, after]),
    );
    const byHeader = new Map<string, string>();
    let [batch, bytes, held]: [Change[], number, number] = [[], 0, 0];
    for (const [at, change] of changes.entries()) {
      batch.push(change);
      bytes +=
        change.before === change.after ? 0 : (sizes.get(change.before) ?? 0) + (sizes.get(change.after) ?? 0);
      if (bytes < BATCH_BYTES && at < changes.length - 1) continue;
      const found = new Map<string, string>();
      for (const selection of selections(this.whole, batch))
        addPatches(found, await git.text([...DIFF, '-p', ...this.flags, ...selection]));
      for (const [header, patch] of found)
        if (patch.length <= maxChars && (held += patch.length)) byHeader.set(header, patch);
      if (held > 2 * maxChars) break;
      [batch, bytes] = [[], 0];
    }
    return byHeader;
  }
}

function addPatches(byHeader: Map<string, string>, printed: string): void {
  for (const patch of printed.split(/(?<=\n)(?=diff --git )/)) {
    // A file that became a link has two patches under one header.
    const header = patch.slice(0, patch.indexOf('\n'));
    byHeader.set(header, (byHeader.get(header) ?? '') + patch);
  }
}

function headerOf({ keys }: Change): string {
  return `diff --git ${quotedAsByGit(`a/${keys[0]}`)} ${quotedAsByGit(`b/${keys.at(-1)}`)}`;
}
