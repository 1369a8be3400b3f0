import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { currentChanges } from '../../src/main/control/changes';
import { changeHandlers } from '../../src/main/control/handlers/changes';
import { goalHandlers } from '../../src/main/control/handlers/goals';
import { landingHandlers } from '../../src/main/control/handlers/landing';
import { sourceHandlers } from '../../src/main/control/handlers/sources';
import { undoHandlers } from '../../src/main/control/handlers/undo';
import { pullRequestReport } from '../../src/main/control/reports';
import { createFiles } from '../../src/main/files';
import { Lease } from '../../src/main/files/lease';
import { workspaceOf } from '../../src/main/files/workspace';
import { createWorktree } from '../../src/main/files/worktree/create';
import { runSetup } from '../../src/main/files/worktree/set-up';
import { withCheckpoints } from '../../src/main/goals/files/checkpoints';
import { whyQueued } from '../../src/main/goals/queue';
import { titleOf } from '../../src/main/goals/record/create';
import type { NewGoal } from '../../src/main/goals/record/defaults';
import { changed, update, type GoalRecord } from '../../src/main/goals/record/record';
import { complete, stop, withAftermath } from '../../src/main/goals/record/transitions';
import { Loop } from '../../src/main/loop/loop';
import { queueOf } from '../../src/main/loop/queue';
import { OpenCodeError, type OpenCode } from '../../src/main/opencode/api';
import { createRemoteShell } from '../../src/main/opencode/common/remote-shell';
import { createProver } from '../../src/main/proof';
import { createWriter } from '../../src/main/proof/writer';
import { openConfStore } from '../../src/main/storage/conf-store';
import { DataFolder } from '../../src/main/storage/data-folder';
import { createDisk } from '../../src/main/storage/disk';
import { GoalStore } from '../../src/main/storage/goal-store';
import { SettingsStore } from '../../src/main/storage/settings-store';
import { createLocalShell } from '../../src/main/system/local-shell';
import { redactorFor } from '../../src/main/system/redact';
import type { Shell } from '../../src/main/system/shell';
import type { Undo } from '../../src/shared/checkpoint';
import { landOptionsSchema } from '../../src/shared/landing';
import { newGoal, runningGoal } from '../fake/goal';
import { startGitHub } from '../github/stand-in';
import { looseClock as clock, silentLog as log } from './bare-parts';
import { guardedFolder, shiftBy, type OnEnd, type Who } from './guarded-folder';

const REPOSITORY = 'git init -qb main && git add -A && git commit -qm Start';
const { signal } = new AbortController();

const away = () => Promise.reject(new OpenCodeError('unreachable', 'There is no OpenCode.'));
const NO_OPENCODE = { catalog: away, transcript: away };

/** A shell script, or a function that acts in the goal's folder. */
type Act = string | ((goal: GoalRecord) => Promise<void>);
export type Step = [Who, Act];

interface Ground {
  setup?: string;
  remote?: boolean;
  onEnd?: OnEnd;
  /** For the draft of a landing's text. */
  opencode?: Partial<OpenCode>;
  /** More variables for Goalkeeper's environment. */
  variables?: Record<string, string>;
  /** Another way to start programs. */
  pipeWith?: (env: NodeJS.ProcessEnv) => Shell['pipe'];
}

interface Night extends Partial<Omit<NewGoal, 'worktree' | 'checks'>> {
  /** What the agent did, as a shell script, or one for each round. */
  work: string | string[];
  /** What anybody did after that. */
  steps?: Step[];
  in?: string;
  check?: string;
  worktree?: boolean | { setup?: string; copy?: string[] };
  ends?: 'complete' | 'paused' | 'never';
}

/**
 * Real git, checkpoints, goal store and commands, and goals as the loop leaves them in the morning. As on the command
 * line with no app, the loop runs only the operations on files, so no OpenCode is needed.
 */
export function morning(
  files: Record<string, string>,
  {
    setup = REPOSITORY,
    remote = false,
    onEnd = onTestFinished,
    pipeWith,
    variables,
    opencode = NO_OPENCODE,
  }: Ground = {},
) {
  const { home, root, sh, write, env: base } = guardedFolder(files, setup, onEnd);
  const env = { ...base, ...variables, PATH: `${join(home, 'bin')}:${base.PATH}` };
  const local = { ...createLocalShell({ env, log }), ...(pipeWith && { pipe: pipeWith(env) }) };
  const shell = remote
    ? createRemoteShell(async (script, stopped) => {
        const options = { cwd: home, timeoutMs: 60_000, maxOutputChars: 10_000_000, signal: stopped };
        return (await local.exec('sh', ['-c', script], options)).output;
      })
    : local;

  /** With `diesAt`, the process is as good as killed once a command that it picks has ended. */
  function launch(diesAt: (args: string[]) => boolean = () => false) {
    let die = () => {};
    const death = new Promise<void>((resolve) => (die = resolve));
    let isDead = false;
    const running = new Set<Promise<unknown>>();
    async function mortal<Result>(args: string[], run: () => Promise<Result>) {
      const started = isDead ? Promise.resolve(null) : run();
      running.add(started);
      const result = await started.finally(() => running.delete(started));
      isDead ||= diesAt(args);
      if (isDead) void Promise.allSettled(running).then(die);
      return isDead ? new Promise<never>(() => {}) : result;
    }
    const link = {
      remote,
      opencode,
      folderExists: async (path: string) => existsSync(path),
      shell: {
        run: (line, options) => mortal([line], () => shell.run(line, options)),
        exec: (name, args, options) => mortal([name, ...args], () => shell.exec(name, args, options)),
        pipe: (name, args, options) => mortal([name, ...args], () => shell.pipe(name, args, options)),
      },
    };
    const folder = new DataFolder(join(home, 'data'), createDisk(openConfStore), clock);
    const prover = createProver({ folder, log, env });
    const stores = {
      folder,
      goals: new GoalStore(folder, clock),
      settings: new SettingsStore(folder, () => 'here'),
      connections: { open: async () => link, identityOf: (id: string) => id },
      clock,
      log,
      env,
      localShell: link.shell,
    };
    const describePullRequest = (goal: GoalRecord, ...text) => pullRequestReport(parts, goal, ...text);
    const parts = {
      ...stores,
      prover,
      files: createFiles({
        ...stores,
        ...prover,
        redact: redactorFor(env),
        describePullRequest,
        writeText: createWriter(stores),
      }),
    };
    const loop = new Loop(parts, () => {});
    onEnd(() => void loop.stop());
    return {
      ...parts,
      parts,
      loop,
      link,
      death,
      ...goalHandlers(parts, loop),
      ...changeHandlers(parts),
      ...landingHandlers(parts, loop),
      ...sourceHandlers(parts, loop),
      ...undoHandlers(parts, loop, { passive: true }),
    };
  }
  let app = launch();
  let count = 0;

  const shIn = (directory: string, script: string) => sh(`cd '${directory}'\n${script}`).trimEnd();

  async function does(goal: GoalRecord, who: Who, act: Act) {
    const from = Date.now();
    await (typeof act === 'string' ? shIn(goal.directory, act) : act(goal));
    const shift = shiftBy(who, goal.worktree !== null, () => {}, from);
    const stamp = { round: goal.progress.rounds, at: Date.now() };
    const taken = await app.prover.checkpoints.take(workspaceOf(goal, app.link), goal.files.history, {
      ...shift,
      ...stamp,
    });
    return withCheckpoints(goal, taken.checkpoints);
  }

  const inNextRound = (goal: GoalRecord) => update(goal, { progress: { rounds: goal.progress.rounds + 1 } });

  /** Each step of the agent's is a round. */
  async function through(goal: GoalRecord, steps: Step[]) {
    for (const [who, act] of steps) goal = await does(who === 'agent' ? inNextRound(goal) : goal, who, act);
    return goal;
  }

  function end(goal: GoalRecord, ends: Night['ends'] = 'complete') {
    if (ends === 'never') return app.goals.commit(changed(goal));
    const evidence = { checks: 'held', inspected: true, byPerson: false } as const;
    const ended =
      ends === 'paused' ? stop(goal, { reason: 'user' }, Date.now()) : complete(goal, evidence, Date.now());
    const left = update(withAftermath(ended.goal, { kind: 'idle' }), { files: { holder: 'person' } });
    return app.goals.commit(changed(left));
  }

  async function night({ work, steps = [], in: subfolder = '', check, worktree, ends, ...given }: Night) {
    const id = `goal${++count}`;
    const { link, folder } = app;
    const { objective = 'Fix the parser.' } = given;
    const request = {
      goalId: id,
      title: titleOf(objective),
      redact: redactorFor(env),
      objective,
      directory: join(root, subfolder),
      link,
      folder,
    };
    const tree = worktree ? await createWorktree({ ...request, ...(worktree !== true && worktree) }) : null;
    const directory = tree?.directory ?? request.directory;
    const checks = check ? [{ command: check, timeoutMs: 60_000 }] : [];
    const terms = { ...given, id, objective, directory, checks, worktree: tree?.worktree };
    let goal: GoalRecord = { ...runningGoal(terms, { progress: { rounds: 0 } }), createdAt: Date.now() };
    if (tree && given.after) {
      const job = { goal, access: link, lease: new Lease(link, [tree.worktree.path]) };
      goal = { ...goal, worktree: await app.files.worktrees.follow(job, app.goals.record(given.after)) };
    }
    if (tree?.worktree.setup) await runSetup(workspaceOf(goal, link), tree.worktree.setup, directory);
    goal = update(goal, {
      files: { history: await app.prover.checkpoints.begin(workspaceOf(goal, link), Date.now(), signal) },
    });
    for (const script of [work].flat()) goal = await does(inNextRound(goal), 'agent', script);
    end(await through(goal, steps), ends);

    const at = () => ({ id, revision: app.goals.get(id).revision });
    return {
      id,
      directory,
      warnings: tree?.warnings,
      at,
      view: () => app.goals.get(id),
      record: () => app.goals.record(id),
      sh: (script: string) => shIn(directory, script),
      files: async () =>
        (await app.listChangedFiles({ id })).map(
          ({ change, path, unsure }) => `${change} ${path}${unsure ? '?' : ''}`,
        ),
      patch: async () => Buffer.from((await app.getPatch({ id })).base64, 'base64').toString(),
      inspect: () => currentChanges(app.parts, app.goals.record(id)),
      preview: (options = {}) => app.previewLanding({ id, ...landOptionsSchema.parse(options) }),
      draft: (options = {}) => app.draftLandingText({ id, ...landOptionsSchema.parse(options) }),
      land: async (options = {}) => app.landGoal({ ...at(), ...landOptionsSchema.parse(options) }),
      resolve: () => app.resolveLanding(at()),
      undo: (undo: Undo) => app.undoChanges({ id, undo }),
      reopen: (feedback = 'More.') => app.reopenGoal({ ...at(), feedback }),
      /** More steps of the same goal, after which it completes. */
      async goesOn(...steps: Step[]) {
        let going = app.goals.record(id);
        if (going.files.holder === 'person') going = await does(going, 'person', async () => {});
        end(await through(going, steps));
      },
      /** Takes out the agent's work since the checkpoint with the tree `best`, as after a metric's try. */
      async discard(best: string) {
        const [tried, { checkpoints }] = [app.goals.record(id), app.prover];
        const [workspace, { history }] = [workspaceOf(tried, app.link), tried.files];
        const { tree, conflicts } = await checkpoints.planDiscard(workspace, history, best);
        const stamp = { round: tried.progress.rounds, at: Date.now() };
        const written = await checkpoints.rewrite(
          new Lease(app.link, [home]),
          workspace,
          history,
          tree,
          stamp,
        );
        app.goals.commit(changed(withCheckpoints(tried, written.checkpoints)));
        return { ...written, conflicts };
      },
    };
  }

  return {
    home,
    root,
    env,
    write,
    night,
    /** One more step of a goal that is still at work. */
    does: async (id: string, who: Who, script: string) =>
      end(await does(app.goals.record(id), who, script), 'never'),
    sh: (script: string) => sh(script).trimEnd(),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    app: () => app,
    /** Why a new goal in the folder would have to wait. */
    whyQueued: () => whyQueued(newGoal({ id: 'later', directory: root }), queueOf(app.parts)),
    restart: (diesAt?: (args: string[]) => boolean) => (app = launch(diesAt)),
    hook: (name: string, script: string) =>
      writeFileSync(join(root, '.git', 'hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    /** A bare repository as `origin`, on a stand-in for GitHub. */
    async addOrigin() {
      const github = await startGitHub(home);
      onEnd(() => github.stop());
      github.addRemote(root);
      return github;
    },
    /** All that the person would miss: refs, index, files and stash. */
    snapshot: () =>
      sh(
        'git for-each-ref; git symbolic-ref -q HEAD || :; git status --porcelain; git diff; git diff --cached',
      ),
  };
}
