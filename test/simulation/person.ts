import { wantsLease } from '../../src/main/goals/files/lease';
import { isProbing } from '../../src/main/goals/judging/probes';
import type { GoalRecord } from '../../src/main/goals/record/record';
import { holdOf, reasonOf, stageOf } from '../../src/main/goals/record/transitions';
import { OpenCodeError } from '../../src/main/opencode/api';
import { FileFailure } from '../../src/main/system/file-system/api';
import { Refusal } from '../../src/shared/errors';
import type { Goal } from '../../src/shared/goal';
import { activityOf } from '../../src/shared/status';
import type { Life } from './life';
import type { Expectation } from './oracle';
import { ON_FILES } from './person-on-files';
import { command, goOn, halt, type Actions, type Scene } from './scene';
import { TYPED, type World } from './world';

export const objectiveOf = (id: string, task: number) => `${id}: do task-${task}.`;
export const checksFor = (objective: string) => [{ command: objective, timeoutMs: 1_000 }];

function resume(scene: Scene, more = {}, edit = {}) {
  const { goal, world } = scene;
  const limits =
    goal.status === 'budgetLimited'
      ? { tokens: goal.usage.tokens + world.random.between(100, 1_500), cost: null, timeMs: null }
      : {};
  const input = { ...more, edit: { limits, ...edit } };
  return goal.reason === 'other-supervisor' ? goOn(scene, 'takeOverGoal') : goOn(scene, 'resumeGoal', input);
}

function speak({ world, session, expected }: Scene, change: object) {
  if (!session) return;
  const choice = {
    ...(session.choice ?? { agent: 'build', model: 'fake/worker', variant: null }),
    ...change,
  };
  // A message that names no model takes the session's, which a late prompt of ours may have left there.
  expected.theirChoice = { ...(expected.theirChoice ?? choice), ...change };
  const ref = { sessionId: session.id, directory: session.directory };
  return world.server.send(ref, {
    ids: world.server.newPromptIds(),
    text: TYPED,
    choice,
    author: 'person',
  });
}

const anyModel = ({ world }: Scene) => world.random.pick(['fake/worker', 'fake/other']);

const ACTIONS: Actions = {
  pause: [8, (scene) => halt(scene, 'pauseGoal')],
  'pause all': [1, (scene) => halt(scene, 'pauseAll')],
  clear: [1, (scene) => halt(scene, 'clearGoal')],
  resume: [14, resume],
  'resume fresh': [3, (scene) => resume(scene, { fresh: true })],
  'resume on another': [1, (scene) => resume(scene, {}, { model: anyModel(scene) })],
  'resume all': [
    1,
    (scene) => {
      for (const expected of scene.life.oracle.expectations.values())
        if (expected.halted === true) expected.halted = 'unsure';
      return command(scene, 'resumeAll');
    },
  ],
  edit: [
    8,
    (scene) => {
      const objective = objectiveOf(scene.goal.id, scene.goal.revision);
      return command(scene, 'editGoal', {
        objective,
        checks: scene.goal.checks.length > 0 ? checksFor(objective) : [],
      });
    },
  ],
  'another auditor': [1, (scene) => command(scene, 'editGoal', { auditor: anyModel(scene) })],
  move: [2, (scene) => command(scene, 'moveGoal', { before: null })],
  read: [1, (scene) => command(scene, 'markRead', { ids: [scene.goal.id] })],
  finish: [1, (scene) => command(scene, 'finishGoal')],
  'remove instruction': [
    2,
    (scene) => command(scene, 'removeInstruction', { instructionId: scene.goal.instructions[0]?.id }),
  ],
  message: [6, (scene) => command(scene, 'sendMessage', { text: 'A hint.' })],
  'message in OpenCode': [6, (scene) => speak(scene, { agent: 'build' })],
  'change of model': [2, (scene) => speak(scene, { model: anyModel(scene) })],
  'switch to plan': [1, (scene) => speak(scene, { agent: 'plan' })],
  'stop in OpenCode': [
    3,
    ({ world, session, life, goal }) => {
      if (!session?.run) return;
      world.engine.abort(session);
      // The loop cannot tell their stop from an abort of its own that is under way.
      if (!world.disturbed && stageOf(life.parts.goals.record(goal.id)).kind !== 'aborting')
        world.stoppedByPerson.add(session.entries.at(-1)!.id);
    },
  ],
  'undo in OpenCode': [
    1,
    ({ world, session, expected }) => {
      if (!session || session.run) return;
      expected.undid = true;
      world.engine.undo(session);
    },
  ],
  'delete in OpenCode': [
    1,
    ({ world, session, expected }) => {
      if (!session || !world.random.chance(0.3)) return;
      expected.undid = expected.ranUnwatched = true;
      for (const member of world.engine.tree(session)) Object.assign(member, { run: null, request: null });
      for (const { id } of world.engine.tree(session)) world.engine.sessions.delete(id);
    },
  ],
  'another supervisor': [
    1,
    ({ world, session, expected }) => {
      if (!session) return;
      expected.ranUnwatched = world.summaryMayBeLate = true;
      session.ownership = {
        id: 'theirs',
        sessionId: session.id,
        installation: 'elsewhere',
        status: 'active',
        note: '',
      };
    },
  ],
};

const [WEIGHTED, WEIGHTED_ON_FILES] = [ACTIONS, ON_FILES].map((actions) =>
  Object.entries(actions).flatMap(([name, [weight]]) => Array<string>(weight).fill(name)),
);

/** A command may be refused, or fail with the server. Anything else is a bug. */
async function attempt(world: World, life: Life, action: () => unknown) {
  try {
    await action();
  } catch (error) {
    world.require(
      !life.alive ||
        error instanceof Refusal ||
        error instanceof OpenCodeError ||
        error instanceof FileFailure,
      `a command failed: ${String(error)}`,
    );
  }
}

function sceneOf(world: World, life: Life, goal: Goal): Scene {
  const expected = life.oracle.expectations.get(goal.id)!;
  return { world, life, goal, expected, session: world.engine.sessions.get(goal.sessionId) };
}

/** Another goal works in its folder. An answer then is the hardest to get right, and chance seldom brings one. */
function isTaken({ parts }: Life, { directory }: Goal) {
  return parts.goals.unarchived().some((other) => other.directory === directory && wantsLease(other));
}

/** Does anything, whatever the goal's status. `onFiles` is the share of actions on its files. True for one of those. */
export function meddle(world: World, life: Life, { id }: Expectation, onFiles: number) {
  const { random } = world;
  const goal = life.alive ? life.parts.goals.find(id) : null;
  if (!goal) return false;
  const isComplete = goal.status === 'complete';
  const isOnFiles = random.chance(isComplete ? 0.5 : onFiles);
  // A goal that asks for input mostly gets it.
  const isAsked = goal.reason === 'needs-input' && random.chance(0.6);
  const fitting = isAsked
    ? ['message', 'message in OpenCode']
    : isComplete && random.chance(0.5)
      ? ['reopen', 'read']
      : WEIGHTED;
  const isGone = goal.worktree?.removed && goal.status !== 'active' && random.chance(0.5);
  const onward = isComplete ? 'reopen' : 'resume';
  const name = isGone ? onward : random.pick(isOnFiles ? WEIGHTED_ON_FILES : fitting);
  perform(world, life, goal, name);
  if (isOnFiles && random.chance(0.2)) perform(world, life, goal, name);
  return isOnFiles;
}

/** What follows a run with a single crash, so that the crash can fall in these too. */
export const MORNING = ['restore the start', 'undo', 'land', 'remove worktree'];

export function perform(world: World, life: Life, goal: Goal | null, name: string) {
  if (!goal || !life.alive || (!world.serverUp && !(name in ON_FILES))) return;
  const scene = sceneOf(world, life, goal);
  const { expected } = scene;
  const { id } = goal;
  world.note(name, id);
  if (/message|change of model|plan/.test(name)) {
    expected.spokeAt = world.clock.awakeMs();
    expected.ranUnwatched ||= goal.status === 'complete' || !life.parts.goals.record(id).progress.prepared;
  }
  void attempt(world, life, () => (ACTIONS[name] ?? ON_FILES[name])![1](scene));
}

/** A view is costly, and this is asked every second. */
const mayNeedPerson = (goal: GoalRecord) =>
  ['request', 'approval'].includes(holdOf(goal)?.kind ?? '') ||
  goal.proving.review?.guard.findings.some(({ accepted }) => !accepted) ||
  (goal.obstacles.deferred.length > 0 && goal.state.status === 'active') ||
  isProbing(goal) ||
  reasonOf(goal) === 'needs-input';

/** Gives each goal what it says it needs, and nothing else, but has no patience with probes. */
export function attend(world: World, life: Life) {
  if (!life.alive) return;
  const { goals } = life.parts;
  for (const goal of goals
    .unfinishedRecords()
    .filter(mayNeedPerson)
    .map(({ id }) => goals.get(id))) {
    const run = (name: string, input = {}) =>
      void attempt(world, life, () => command({ world, life, goal }, name, input));
    const [request] = activityOf(goal)?.requests ?? [];
    const [deferred] = goal.deferred;
    const answer =
      request?.kind === 'permission' ? { kind: 'allow', always: false } : { kind: 'reply', answers: [['A']] };
    if (request && !goal.unattended) run('answerRequest', { requestId: request.id, answer });
    else if (goal.actions.offered.includes('approve')) run('approveRound');
    else if (goal.actions.offered.includes('accept')) run('acceptChanges');
    else if (goal.actions.offered.includes('skip')) run('skipProbing');
    else if (deferred && goal.status === 'active')
      run('answerDeferred', { deferredId: deferred.id, text: 'Yes.' });
    else if (goal.reason === 'needs-input' && isTaken(life, goal))
      perform(world, life, goal, 'message in OpenCode');
  }
}
