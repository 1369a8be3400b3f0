import type { FileDiff } from '../../../shared/checkpoint';
import { readBlobs } from '../../git/blobs';
import type { Git } from '../../git/runner';
import { changeIn } from '../change/change';
import { fileDiffs } from '../change/file-diffs';
import type { Change } from '../change/work';
import { digest, digestOf } from '../checkpoints/entries';
import type { Combined } from './combine';
import type { Source } from './source';

/** What a landing's text is written from. */

const RECENT_COMMITS = 8;
const DIFF_CHARS = 200_000;
/** In GitHub's order. */
const TEMPLATE_FOLDERS = ['.github/', '', 'docs/'];
const TEMPLATE = /^pull_request_template(\.md|\.txt)?$/i;

export interface Material {
  /** Only of files that land, and since the last landing where there was one. */
  diff: FileDiff[];
  /** Whole messages, newest first. */
  recentCommits: string[];
  template: string | null;
}

const landingIn = (listed: Change[], { leftOut }: Combined): Change[] =>
  listed.filter(({ path }) => !leftOut.has(path));

/** Equal while the same work lands, wherever the branch has moved. */
export function textKeyOf({ goal, change }: Source, combined: Combined): string {
  const files = digestOf(
    landingIn(change.listed, combined),
    ({ path, before, after }) => path + before + after,
  );
  return digest(String(goal.landings.length), files);
}

/** `base` is what the work goes into, so the style and the template are never the agent's. */
export async function materialOf(source: Source, combined: Combined, base: string | null): Promise<Material> {
  const { git } = source;
  const log = ['log', '-z', `-${RECENT_COMMITS}`, '--no-merges', '--no-show-signature', '--encoding=UTF-8'];
  const [diff, recentCommits, template] = await Promise.all([
    diffOf(source, combined),
    base ? git.fields([...log, '--format=%B', base, '--']) : [],
    base ? templateIn(git, base) : null,
  ]);
  return { diff, recentCommits, template };
}

async function diffOf({ goal, store, checkpoints, change }: Source, combined: Combined): Promise<FileDiff[]> {
  const since = checkpoints.slice((goal.landings.at(-1)?.checkpointCount ?? 1) - 1);
  const recent = since.length > 1 ? await changeIn(store, since) : change;
  const isRecent = new Set(recent.listed.flatMap(({ keys }) => keys));
  const shown = combined.edits.every(({ path }) => isRecent.has(path)) ? recent : change;
  return fileDiffs(store, { ...shown, listed: landingIn(shown.listed, combined) }, { maxChars: DIFF_CHARS });
}

async function templateIn(git: Git, commit: string): Promise<string | null> {
  for (const folder of TEMPLATE_FOLDERS) {
    const paths = await git.fields(['ls-tree', '-z', '--name-only', '--full-tree', commit, folder || '.']);
    for (const path of paths.filter((each) => TEMPLATE.test(each.slice(folder.length)))) {
      const [text] = await readBlobs(git, [`${commit}:${path}`]);
      if (text) return text.toString();
    }
  }
  return null;
}
