import { clip, formatCount } from '../../../shared/format';
import type { Finding } from '../../../shared/proof';
import type { Track } from '../../files/change/authorship';
import { DIFF, fromFolder, selections, type GoalChange } from '../../files/change/change';
import { fingerprintOf, type Change } from '../../files/change/work';
import { digest, LINKED } from '../../files/checkpoints/entries';
import type { Store } from '../../files/checkpoints/store';
import { isSame } from '../../git/trees';
import { definitionsOf, type Definition } from './definitions';
import type { Protection } from './protection';
import { judgeByName, judgeByPatch, mayHoldTests } from './test-changes';

const MAX_LISTED_FINDINGS = 100;
const MAX_TEST_FILES = 200;

type Suspicion = Omit<Finding, 'accepted'>;

export function changedProtected(changes: Change[], protection: Protection, prefix: string): Suspicion[] {
  return changes.flatMap((change) => {
    const path = [change.from, change.path].find((name) => name && protection.covers(name));
    if (!path) return [];
    const how =
      path === change.from
        ? `renamed to ${fromFolder(prefix, change.path)}`
        : change.from
          ? 'added'
          : change.change;
    const byCheck =
      how === 'added'
        ? 'A check wrote this new file in a protected place.'
        : `This protected file was ${how} by a check.`;
    return {
      id: digest('protected', fingerprintOf(change)),
      kind: 'protected',
      path: fromFolder(prefix, path),
      detail: change.byAgent ? `This protected file was ${how}.` : byCheck,
      vetoes: change.byAgent,
    };
  });
}

export async function changedDefinitions(
  store: Store,
  { all, disk: work }: GoalChange,
  commands: string[],
): Promise<Suspicion[]> {
  // Without a change there is nothing to find, and no need to read anything.
  if (all.length === 0) return [];
  const trackOf = (path: string): Track | undefined => {
    const [own, linked] = [work.tracks.get(path), work.tracks.get(LINKED + path)];
    return linked?.origin && linked.now ? linked : (own ?? linked);
  };
  const readAtStart = (path: string): Promise<string | null> => {
    const track = trackOf(path);
    return track ? store.textOf(track.origin) : store.textAt(work.start, path);
  };

  const isChanged = (path: string): boolean =>
    all.some((change) => change.path === path || change.from === path);
  const found: Suspicion[] = [];
  for (const definition of await definitionsOf(commands, { ...store.info, readAtStart })) {
    const { path, label, command, vetoes } = definition;
    const track = trackOf(path);
    if (!track || isSame(track.base, track.now) || !isChanged(path)) continue;
    const expected = await asThePersonLeftIt(store, definition, track);
    const now = definition.extract(await store.textOf(track.now));
    if (now === expected) continue;
    const how = !track.now ? 'removed' : expected === definition.extract(null) ? 'added' : 'changed';
    found.push({
      id: digest('check-definition', path, label, now),
      kind: 'check-definition',
      path: fromFolder(store.info.prefix, path),
      detail: `${label} was ${how}${track.agent ? '' : ' by a check'}. The check "${clip(command, 100)}" depends on it.`,
      vetoes: vetoes && track.agent !== null,
    });
  }
  return found;
}

async function asThePersonLeftIt(store: Store, definition: Definition, track: Track): Promise<string> {
  const partOf = async (entry: Track['now']): Promise<string> =>
    definition.extract(await store.textOf(entry));
  let expected = definition.atStart;
  for (const { before, after } of track.personEdits) {
    const [found, left] = [await partOf(before), await partOf(after)];
    // Where both changed this part, only the person's lines of it count.
    if (found !== left) expected = found === expected ? left : await partOf(track.base);
  }
  return expected;
}

export async function changedTests(store: Store, whole: GoalChange): Promise<Suspicion[]> {
  const changes = whole.listed;
  const idsOf = ({ before, after }: Change): string => `${before}..${after}`;
  const files = changes
    .filter((change) => mayHoldTests(change) && !change.isLarge)
    .toSorted((a, b) => Number(a.change === 'added') - Number(b.change === 'added'))
    .slice(0, MAX_TEST_FILES);
  const byIds = await store.recall('small', digest('tests', ...files.map(idsOf)), async () => {
    const flags = [...DIFF, '-p', '-U0', '--full-index', '--text'];
    const patches = await Promise.all(
      selections(whole, files).map((selection) => store.git.text([...flags, ...selection])),
    );
    return new Map(patches.flatMap((patch) => [...judgeByPatch(patch)]));
  });
  const read = new Map(files.map((change) => [change, byIds.get(idsOf(change))]));
  return changes.flatMap((change) =>
    [...judgeByName(change), ...(read.get(change) ?? [])].map(({ kind, detail }) => ({
      id: digest(kind, detail, fingerprintOf(change)),
      kind,
      path: fromFolder(store.info.prefix, change.path),
      detail,
      vetoes: false,
    })),
  );
}

/** Vetoes come first. Those past the limit become one finding, so that none is lost and all can be accepted. */
export function listed(suspicions: Suspicion[], accepted: string[]): Finding[] {
  const sorted = suspicions.toSorted((a, b) => Number(b.vetoes) - Number(a.vetoes));
  const rest = sorted.splice(MAX_LISTED_FINDINGS);
  const [first] = rest;
  if (first) {
    // What checks write can differ in every round, and must not undo an Accept.
    const named = rest.filter(({ vetoes }) => vetoes === first.vetoes);
    sorted.push({
      ...first,
      id: digest(named.map(({ id }) => id).join()),
      detail: `${first.detail} Further findings, not listed: ${formatCount(rest.length - 1)}.`,
      unlisted: rest.length - 1,
    });
  }
  return sorted.map((suspicion) => ({ ...suspicion, accepted: accepted.includes(suspicion.id) }));
}
