import { Refusal } from '../../src/shared/errors';
import { OpenCodeError } from '../../src/main/opencode/api';
import type { GoalRecord } from '../../src/main/goals/record';
import type { Life } from './life';
import type { Expectation } from './oracle';
import type { World } from './world';

interface Scene {
  world: World;
  life: Life;
  goal: GoalRecord;
  expected: Expectation;
}

export const checksFor = (objective: string) => [{ command: objective, timeoutMs: 1_000 }];

/** A stop counts from the moment that it is stored, which is before the command answers. */
function halt({ life, goal, expected }: Scene, command: 'pauseGoal' | 'clearGoal') {
  const answer = life.commands[command](goal);
  const stored = life.parts.goals.peek(goal.id);
  if (life.alive && (stored?.reason === 'user' || stored?.loop.cleared)) expected.halted = true;
  // Killed in mid-command, the person cannot know whether it took.
  if (!life.alive && command === 'clearGoal') expected.halted = 'unsure';
  return answer;
}

function speak({ world, expected }: Scene, change: object) {
  const { session } = expected;
  const choice = {
    ...(session.choice ?? { agent: 'build', model: 'fake/worker', variant: null }),
    ...change,
  };
  const ref = { sessionId: session.id, directory: session.directory };
  return world.server.send(ref, {
    ids: world.server.newPromptIds(),
    text: 'A hint.',
    choice,
    author: 'person',
  });
}

const ACTIONS: Record<string, [weight: number, act: (scene: Scene) => unknown]> = {
  pause: [4, (scene) => halt(scene, 'pauseGoal')],
  clear: [1, (scene) => halt(scene, 'clearGoal')],
  resume: [
    8,
    ({ life, goal, expected, world }) => {
      expected.halted = false;
      const tokens =
        goal.status === 'budgetLimited' ? goal.usage.tokens + world.random.between(100, 1_500) : undefined;
      return life.commands.resumeGoal({ ...goal, edit: { limits: { tokens } } });
    },
  ],
  edit: [
    5,
    ({ life, goal: { id, revision, checks } }) => {
      const objective = `Do task-${revision}.`;
      return life.commands.editGoal({
        id,
        revision,
        objective,
        checks: checks.length > 0 ? checksFor(objective) : [],
      });
    },
  ],
  message: [2, ({ life, goal }) => life.commands.sendMessage({ id: goal.id, text: 'A hint.' })],
  'message in OpenCode': [2, (scene) => speak(scene, { agent: 'build' })],
  'change of model': [
    1,
    (scene) => speak(scene, { model: scene.world.random.pick(['fake/worker', 'fake/other']) }),
  ],
  'switch to plan': [1, (scene) => speak(scene, { agent: 'plan' })],
  'stop in OpenCode': [2, ({ world, expected }) => world.engine.abort(expected.session)],
};

const WEIGHTED = Object.entries(ACTIONS).flatMap(([name, [weight]]) => Array<string>(weight).fill(name));

/** A command may be refused, or fail with the server. Anything else is a bug. */
async function attempt(world: World, life: Life, action: () => unknown) {
  try {
    await action();
  } catch (error) {
    world.require(
      !life.alive || error instanceof Refusal || error instanceof OpenCodeError,
      `a command failed: ${String(error)}`,
    );
  }
}

export function meddle(world: World, life: Life, expected: Expectation) {
  const goal = life.alive ? life.parts.goals.find(expected.id) : null;
  if (!goal || goal.status === 'complete' || !world.serverUp) return;
  const name = world.random.pick(WEIGHTED);
  world.note(name, goal.id);
  if (/message|model|plan/.test(name)) {
    expected.spokeAt = world.clock.awakeMs();
    expected.ranUnwatched ||= goal.rounds === 0;
  }
  void attempt(world, life, () => ACTIONS[name]![1]({ world, life, goal, expected }));
}

/** Gives each goal what it says it needs, and nothing else. */
export function attend(world: World, life: Life) {
  if (!life.alive) return;
  for (const goal of life.parts.goals.unfinished()) {
    const [request] = goal.activity?.requests ?? [];
    const answer =
      request?.kind === 'permission'
        ? ({ kind: 'allow', always: false } as const)
        : { kind: 'reply' as const, answers: [['A']] };
    if (request)
      void attempt(world, life, () =>
        life.commands.answerRequest({ id: goal.id, requestId: request.id, answer }),
      );
    if (goal.activity?.need === 'approval') void attempt(world, life, () => life.commands.approveRound(goal));
  }
}
