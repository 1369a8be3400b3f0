import { existsSync } from 'node:fs';
import { lacking, marksIn, marksOf, moveFile, readFiles, removeFile, writeFile, type Files } from './disk';
import { marksAt, noteGiven } from './landing-oracle';
import { authorOf, PRIVATE, UPSTREAM, type Goal, type World } from './world';

/** What the agent, the person and the checks do, with plain files and plain git. */

const NEW_NAMES = [
  'new.txt',
  'src/deep/c.txt',
  'lib/d.txt',
  'a b.txt',
  '-x [1]*.txt',
  'caf\xe9',
  'q"\n.txt',
  'x',
  'x/y',
];
const NOT_SOURCE = /^(\.|gen\/|data\/|local\.cfg|saved-|report|.*\.log$)/;
const NOT_PRIVATE = Object.keys(PRIVATE).map((path) => `:!${path}`);

const rulesIn = (files: Files) => files.get('.gitignore')?.text.split(/\r?\n/) ?? [];

/** Changes one file, and says how. */
function changeFile(world: World, folder: string, author: string, agent?: Goal) {
  const files = readFiles(folder);
  const sources = [...files.keys()].filter((path) => !NOT_SOURCE.test(path));
  // Mostly the same few, so that the actors meet.
  const path = world.pick([
    ...sources,
    ...sources.filter((each) => /^(a|src\/b)\.txt/.test(each)).flatMap((each) => [each, each, each]),
  ]);
  const file = files.get(path);
  const isFree = (name: string) =>
    ![...files.keys()].some((each) => `${each}/`.startsWith(`${name}/`) || name.startsWith(`${each}/`));
  const fresh = world.pick(NEW_NAMES.filter(isFree));
  const mark = world.mark(author);
  const kind = world.weighted({
    insert: 6,
    replace: 4,
    create: 4,
    delete: 2,
    link: 1,
    bits: 1,
    rename: agent ? 2 : 0,
  });
  if (['create', 'link', 'rename'].includes(kind))
    for (const goal of world.goals.filter((each) => each.folder === folder))
      for (const moved of goal.renamed.get(fresh) ?? []) goal.reworked.add(moved);
  if (fresh && (kind === 'create' || kind === 'link' || !file)) {
    const bits = kind === 'link' ? null : world.pick([0o644, 0o644, 0o600, 0o755]);
    writeFile(folder, fresh, { text: bits ? mark + world.pick(['\n', '\n', '\r\n']) : mark, bits });
    return `makes ${bits ? 'the file' : 'the link'} ${JSON.stringify(fresh)} with ${mark}`;
  }
  if (!file) return 'finds nothing to change';
  const name = JSON.stringify(path);
  if (kind === 'rename' && fresh) {
    moveFile(folder, path, fresh);
    agent.renamed.set(path, marksIn(file.text));
    for (const moved of marksIn(file.text)) agent.moved.add(moved);
    // To another goal in this folder, the file is gone.
    if (world.goals.some((goal) => goal !== agent && goal.folder === folder))
      world.removed(marksIn(file.text), 'a rename');
    return `renames ${name} to ${JSON.stringify(fresh)}`;
  }
  if (kind === 'delete' || file.bits === null) return (removeFile(folder, path), `deletes ${name}`);
  if (kind === 'bits') {
    const bits = file.bits ^ (agent && world.chance(0.5) ? 0o100 : 0o044);
    return (writeFile(folder, path, { ...file, bits }), `gives ${name} the mode ${bits.toString(8)}`);
  }
  const lines = file.text.split(/(?<=\n)/);
  const at = world.below(lines.length);
  const [old] = lines.splice(
    at,
    kind === 'replace' ? 1 : 0,
    mark + (file.text.includes('\r') ? '\r\n' : '\n'),
  );
  writeFile(folder, path, { ...file, text: lines.join('') });
  return `writes ${mark} at line ${at + 1} of ${name}${old ? `, over ${old.trim()}` : ''}`;
}

function toggleRule(folder: string, rule: string) {
  const rules = rulesIn(readFiles(folder)).filter(Boolean);
  const had = rules.includes(rule);
  const next = had ? rules.filter((each) => each !== rule) : [...rules, rule];
  writeFile(folder, '.gitignore', { text: `${next.join('\n')}\n`, bits: 0o644 });
  return `${had ? 'no longer ignores' : 'ignores'} ${rule}`;
}

/** Resolves conflicts by keeping both sides. */
export async function keepBoth(world: World, folder: string) {
  for (const [path, file] of readFiles(folder)) {
    if (!/^<{7} /m.test(file.text)) continue;
    const lines = file.text.split(/(?<=\n)/).filter((line) => !/^(<{7}|={7}|>{7})/.test(line));
    const once = lines.filter((line, at) => marksIn(line).length === 0 || lines.indexOf(line) === at);
    writeFile(folder, path, { ...file, text: once.join('') });
  }
  await world.git(folder, ['add', '-u']);
}

/** The person's branch has moved by other hands than those of `mover`. */
export async function branchMoved(world: World, mover?: Goal) {
  const tip = await world.git(world.root, ['rev-parse', 'HEAD']);
  for (const goal of world.goals)
    if (goal !== mover) goal.without = world.committed.has(goal.name) ? null : tip;
}

/** A commit of all that is in the person's folder holds the work of each goal there. */
async function committedAll(world: World, mover?: Goal) {
  for (const goal of world.goals.filter(({ isWorktree }) => !isWorktree)) {
    world.committed.add(goal.name);
    goal.isCommittedByOthers ||= goal !== mover;
  }
  await branchMoved(world, mover);
}

async function mergeUpstream(world: World, folder: string, how: 'merge' | 'rebase', agent?: Goal) {
  const branch = world.pick(UPSTREAM);
  const { result, before, after } = await world.watch(folder, 'upstream', async () => {
    const done = await world.tryGit(folder, [how, '-q', branch]);
    if (done === null) await world.tryGit(folder, [how, '--abort']);
    return done !== null;
  });
  // Git follows a rename, so the file that changed on the disk may have another name.
  const theirs = result
    ? (await world.git(folder, ['diff-tree', '-r', '--name-only', `${branch}^`, branch])).split('\n')
    : [];
  for (const goal of world.goals.filter((each) => each.folder === folder)) {
    for (const path of theirs) goal.shared.add(path);
    for (const [path, { text }] of after)
      if (!goal.start.has(path) && before.has(path) && marksIn(text).some((mark) => goal.moved.has(mark)))
        for (const mark of lacking(marksIn(text), marksOf(before))) goal.moved.add(mark);
  }
  // Git writes a committed file that the folder lacks, such as a reverted new name, when it merges an edit into that.
  const back = [...after.keys()].filter((path) => !before.has(path) && !theirs.includes(path));
  for (const path of agent && back.length > 0 ? [...back, ...theirs] : [])
    for (const mark of marksIn(after.get(path)?.text ?? ''))
      for (const set of [agent.moved, agent.reworked]) set.add(mark);
  // It leaves one that the merged branch deletes, if only the folder has that.
  if (agent && branch === 'up2' && theirs.length > 0)
    for (const mark of marksIn(after.get('old.txt')?.text ?? '')) agent.resolved.add(mark);
  // Where both have deleted it, a revert of the agent's round brings it back, as "git revert" would.
  if (agent && branch === 'up2' && theirs.length > 0 && !before.has('old.txt'))
    for (const mark of marksIn(agent.start.get('old.txt')?.text ?? ''))
      if (world.wasRemovedBy(mark, agent)) agent.resolved.add(mark);
  // That, or an abort, can bring back work that was only committed or staged.
  const returned = lacking(marksOf(after), marksOf(before)).filter((mark) => authorOf(mark) !== 'upstream');
  world.removed(returned, 'a stash');
  // A file that the agent deleted comes back as it was committed, without the person's edits since.
  for (const path of theirs.filter((each) => !before.has(each))) {
    const marks = marksIn(after.get(path)?.text ?? '');
    if (agent && marks.some((mark) => world.wasRemovedBy(mark, agent)))
      for (const mark of marks)
        if (!marksOf(agent.start).has(mark) && authorOf(mark) === 'start') agent.resolved.add(mark);
  }
  if (result && folder === world.root) await branchMoved(world);
  return `${result ? 'does' : 'gives up'} a ${how} of ${branch}`;
}

export async function agentActs(world: World, goal: Goal, { usesGit = true } = {}) {
  const { folder, name } = goal;
  const say = (what: string) => world.tell(`  ${name} ${what}`);
  const git = (...args: string[]) => world.tryGit(folder, args);
  const own = async (act: () => Promise<string> | string) =>
    say((await world.watch(folder, name, act)).result);
  const commit = async (...flags: string[]) => {
    const earlier = await marksAt(world, 'HEAD', folder);
    await git('add', '-A');
    if ((await git('commit', '-qm', `Agent ${name}`, world.nextDate(), ...flags)) === null)
      return 'has nothing to commit';
    const committed = await marksAt(world, 'HEAD', folder);
    const gained = lacking(committed, earlier);
    if (!goal.isWorktree)
      for (const mark of lacking(earlier, committed)) if (authorOf(mark) !== name) goal.dropped.add(mark);
    noteGiven(goal, gained);
    // No commit is then the branch with others' work, and without the goal's. An ignore rule has no mark.
    const hasRules = (await git('diff', '--quiet', 'HEAD~', 'HEAD', '--', '.gitignore')) === null;
    const isShared = world.goals.some((other) => other !== goal && other.folder === folder);
    if (!goal.isWorktree && ((hasRules && isShared) || gained.some((mark) => authorOf(mark) === 'person')))
      goal.without = null;
    world.reach('the agent committed');
    if (!goal.isWorktree) await committedAll(world, goal);
    return `commits all ${flags.join(' ')}`;
  };
  for (let left = 1 + world.below(3); left > 0; left--) {
    const kind = usesGit
      ? world.weighted({ file: 14, rule: 3, commit: 4, amend: 1, merge: 2, untrack: 1, stage: 1 })
      : 'file';
    if (kind === 'file') await own(() => changeFile(world, folder, name, goal));
    else if (kind === 'rule') await own(() => toggleRule(folder, world.pick(Object.values(PRIVATE))));
    else if (kind === 'commit') say(await commit());
    else if (kind === 'amend')
      say(await commit(...((await git('log', '-1', '--format=%s'))?.startsWith('Agent') ? ['--amend'] : [])));
    else if (kind === 'merge') say(await mergeUpstream(world, folder, 'merge', goal));
    else if (kind === 'stage') await git('add', '-u').then(() => say('stages the tracked files'));
    else if (
      !rulesIn(readFiles(folder)).includes('gen/') &&
      (await git('rm', '-rq', '--cached', 'gen')) !== null
    ) {
      world.removed(marksIn(readFiles(folder).get('gen/out.js')?.text ?? ''), name);
      await own(() => `untracks and ${toggleRule(folder, 'gen/')}`);
    }
  }
  if (usesGit && goal.commitsEachRound) say(await commit());
}

export async function personEdits(world: World, folder: string, author = 'person') {
  const { result } = await world.watch(folder, 'person', () => changeFile(world, folder, author));
  world.tell(`The ${author} ${result}${folder === world.root ? '' : ' in the worktree'}`);
}

/** While a check runs, nothing tells the person's new file from its output. */
export async function checkRuns(world: World, { folder, isWorktree }: Goal) {
  const isPersons = !isWorktree && world.chance(0.5);
  const mark = world.mark(isPersons ? 'bystander' : 'check');
  const path = isPersons ? `saved-${mark.replace(/\D/g, '')}` : world.pick(['report.txt', 'check.log']);
  await world.watch(folder, 'check', () => writeFile(folder, path, { text: `${mark}\n`, bits: 0o644 }));
  world.tell(`While a check runs, ${path} gets ${mark}`);
}

/** Into the file that the agent changed last, and often beside its line. */
export async function personAddsLine(world: World, { folder, rounds }: Goal) {
  const latest = rounds.flat().at(-1);
  const [path, file] =
    [...readFiles(folder)].find(([, { text, bits }]) => bits && text.includes(latest)) ?? [];
  if (!file) return;
  const mark = world.mark('bystander');
  const text = world.chance(0.5) ? file.text.replace(latest, `${mark}\n${latest}`) : `${file.text}${mark}\n`;
  await world.watch(folder, 'person', () => writeFile(folder, path, { ...file, text }));
  world.tell(`While a check runs, the person adds ${mark} to ${JSON.stringify(path)}`);
}

export async function personKeepsPrivate(world: World, folder: string) {
  const files = readFiles(folder);
  for (const [path, rule] of Object.entries(PRIVATE)) {
    if (!rulesIn(files).includes(rule) || files.has(path)) continue;
    const mark = world.mark('private');
    await world.watch(folder, 'person', () => writeFile(folder, path, { text: `${mark}\n`, bits: 0o600 }));
    world.tell(
      `The person makes the ignored ${path} with ${mark}${folder === world.root ? '' : ' in the worktree'}`,
    );
  }
}

/** What a stash hides has not been removed, so only the difference at the end is the person's. */
export async function whileStashed<Result>(world: World, act: () => Promise<Result>) {
  const { root } = world;
  const before = readFiles(root);
  const hasStashed = (await world.tryGit(root, ['stash']))?.startsWith('Saved');
  if (!hasStashed) return act();
  world.tell('The person stashes.');
  const committed = marksOf(readFiles(root));
  const result = await act();
  const stashed = marksOf(readFiles(root));
  const isClean = (await world.tryGit(root, ['stash', 'pop', '-q'])) !== null;
  if (!isClean)
    await world.git(root, ['reset', '-q', '--hard']).then(() => world.git(root, ['stash', 'drop']));
  world.tell(isClean ? 'The person pops the stash.' : 'The stash conflicts, and the person drops it.');
  const { after } = world.note(root, 'person', before);
  // What was only staged or committed is in the files again, by the person's hand.
  const back = lacking(marksOf(after), marksOf(before));
  world.removed(
    back.filter((mark) => committed.has(mark) || !stashed.has(mark)),
    'a stash',
  );
  return result;
}

export async function personActs(world: World) {
  const { root } = world;
  const say = (what: string) => world.tell(`The person ${what}`);
  const git = (...args: string[]) => world.tryGit(root, args);
  const kind = world.weighted({
    edit: 6,
    private: 4,
    stage: 2,
    commit: 6,
    merge: 2,
    rebase: 1,
    stash: 1,
    branch: 1,
    switch: 1,
  });
  if (kind === 'private')
    return personKeepsPrivate(
      world,
      world.pick([root, ...world.goals.map(({ folder }) => folder).filter(existsSync)]),
    );
  if (kind === 'merge' || kind === 'rebase') return say(await mergeUpstream(world, root, kind));
  if (kind === 'stash')
    return whileStashed(world, async () => say(await mergeUpstream(world, root, 'rebase')));
  if (kind === 'branch')
    return say((await git('switch', '-qc', 'topic')) === null ? 'stays' : 'makes a branch');
  if (kind === 'switch') {
    const { result } = await world.watch(root, 'person', () => git('switch', '-qc', 'aside', 'up1'));
    if (result !== null) await committedAll(world);
    return say(result === null ? 'cannot switch' : "switches to a branch at upstream's commit");
  }
  await personEdits(world, root);
  if (kind === 'edit') return;
  await git('add', world.pick(['-u', '-A']), '--', '.', ...NOT_PRIVATE);
  if (kind === 'stage') return say('stages that and more');
  if ((await git('commit', '-qm', 'Person', world.nextDate())) === null) return;
  await committedAll(world);
  say('commits that and more');
}
