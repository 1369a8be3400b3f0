import { Refusal } from '../../../shared/errors';
import type { LandOptions } from '../../../shared/landing';
import { isSecretFile } from '../../../shared/secret-files';
import { editsOfCommits, type Edit } from '../../git/trees';
import { loadKeyRules, withKeyRules } from '../../system/key-rules';
import { addedKeys, MAX_SEARCHED_MB } from './added-keys';
import { matcherOf, meaningsOf } from './choices';
import { addsPersonsIgnored } from './private-files';
import type { Destination } from './pull-request';
import type { Source } from './source';

const MAX_NAMED = 8;

const lackedBy = (remote: string): string[] => ['--not', `--remotes=${remote}`];

/** What the commits that lead to `tips`, and that the remote lacks, do to each file. Oldest first. */
export async function unpushedEdits(
  { git }: Source,
  tips: string[],
  remote: string,
): Promise<(Edit & { commit: string })[]> {
  const commits = await git.lines(['rev-list', '--reverse', ...tips, ...lackedBy(remote), '--']);
  const edits = await editsOfCommits(git, commits);
  return commits.flatMap((commit) => (edits.get(commit) ?? []).map((edit) => ({ ...edit, commit })));
}

/**
 * A push cannot be taken back, so every commit that the remote lacks is searched first. The pull request's title is a
 * commit's subject, and its text is masked by the same rules.
 */
export async function requireNoSecrets(
  source: Source,
  commit: string,
  { remote, branch }: Destination,
  choices: Pick<LandOptions, 'with' | 'keepCommits'>,
): Promise<void> {
  const { git, store } = source;
  const [findKeys, edits, objects, messages] = await Promise.all([
    loadKeyRules(),
    unpushedEdits(source, [commit], remote),
    git.lines(['rev-list', '--objects', '--no-object-names', commit, ...lackedBy(remote), '--']),
    git.fields([
      'log',
      '-z',
      '--no-show-signature',
      '--encoding=UTF-8',
      '--format=%H%n%B',
      commit,
      ...lackedBy(remote),
      '--',
    ]),
  ]);
  // A merge shows files as added that came from the remote.
  const isLacked = new Set(objects);
  const isInNamed = matcherOf(source, choices.with);
  // To name a folder is no word on a key in one of its files.
  const named = new Set(choices.with.flatMap((typed) => meaningsOf(source, typed)));
  const unnamed = edits.filter(({ path, after }) => after && !named.has(path.toWellFormed()));
  const sent = unnamed.filter(({ after }) => isLacked.has(after?.id ?? ''));
  const { keys, unsearched } = await addedKeys(git, sent);

  const where = (id: string): string => (id === commit ? 'the commit to push' : `commit ${id.slice(0, 7)}`);
  const inFiles = [
    ...sent
      .filter(({ path, before }) => !before && isSecretFile(path) && !isInNamed(path))
      .map((edit) => `${edit.path} in ${where(edit.commit)} may hold secrets.`),
    ...sent
      .filter((edit) => addsPersonsIgnored(source, edit) && !isSecretFile(edit.path) && !isInNamed(edit.path))
      .map((edit) => `${edit.path} in ${where(edit.commit)} holds a file that you kept out of git.`),
    ...unnamed
      .filter(({ path, before }) => !before && findKeys(path).length > 0)
      .map((edit) => `The name of ${edit.path} in ${where(edit.commit)} looks like a key.`),
    ...keys.map(
      ({ edit, line, kind }) => `${edit.path}:${line} in ${where(edit.commit)} looks like a key (${kind}).`,
    ),
    ...unsearched.map(
      (edit) =>
        `${edit.path} in ${where(edit.commit)} was not searched: it is over the limit of ${MAX_SEARCHED_MB.file} MB for a file or ${MAX_SEARCHED_MB.all} MB in all, or Git LFS lacks its content.`,
    ),
  ];
  const inMessages = messages.flatMap((entry) =>
    findKeys(entry)
      .slice(0, 1)
      .map(({ kind, start }) => {
        const [id = '', ...lines] = entry.slice(0, start).split('\n');
        return `Line ${lines.length} of the message of ${where(id)} looks like a key (${kind}).`;
      }),
  );
  const found = [
    ...(findKeys(branch).length > 0 ? ["The branch's name looks like a key."] : []),
    ...inMessages,
    ...inFiles,
  ];
  if (found.length === 0) return;
  const sentences = [
    `Nothing was pushed to ${remote}.`,
    ...found.slice(0, MAX_NAMED),
    found.length > MAX_NAMED && `There are ${found.length - MAX_NAMED} more.`,
    choices.keepCommits && "Without --keep-commits, the agent's commits are not pushed.",
    inFiles.length > 0 && 'If a file is meant to be shared, name it with --with PATH.',
  ];
  const redact = await withKeyRules(store.redact);
  throw new Refusal('conflict', redact(sentences.filter(Boolean).join(' ').toWellFormed()));
}
