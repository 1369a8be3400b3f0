import type { Goal } from '../../src/shared/goal';
import type { FakeSession } from '../fake/engine';
import type { Life } from './life';
import type { Expectation } from './oracle';
import type { World } from './world';

/** What the person has before them, and how they give a command. */

export interface Scene {
  world: World;
  life: Life;
  goal: Goal;
  session: FakeSession | undefined;
  expected: Expectation;
}

export type Actions = Record<string, [weight: number, act: (scene: Scene) => unknown]>;

export async function command(
  { world, life, goal }: Pick<Scene, 'world' | 'life' | 'goal'>,
  name: string,
  input = {},
) {
  const asked = { name };
  life.unanswered.add(asked);
  try {
    const answer = await life.commands[name]({ id: goal.id, revision: goal.revision, ...input });
    world.note(`command ${name}`, goal.id);
    return answer;
  } finally {
    life.unanswered.delete(asked);
  }
}

/** A stop counts from the moment that it is stored, which is before the command answers. */
export function halt(scene: Scene, name: 'pauseGoal' | 'clearGoal' | 'pauseAll') {
  const { world, life, goal, expected } = scene;
  const answer = command(scene, name);
  const { goals } = life.parts;
  const state = goals.peek(goal.id)?.state;
  const isPaused = name !== 'clearGoal' && state?.status === 'stopped' && state.reason === 'user';
  if (life.alive && (state?.status === 'cleared' || isPaused)) {
    // A pause that the disk refused holds only until a crash, and a resume under way may land after it.
    expected.halted = goals.whyUnsaved(goal.id) === null && expected.resuming === 0 ? true : 'unsure';
    // One that was refused has promised nothing.
    answer.catch((error) => error.code === 'conflict' && (expected.halted &&= 'unsure'));
    if (goal.actions.offered.includes('pause')) expected.haltedAt = world.clock.awakeMs();
  }
  // It may wait for a step on the files, and if Goalkeeper is killed, the person cannot know whether it took.
  if (name === 'clearGoal' && expected.halted !== true) expected.halted = 'unsure';
  return answer;
}

/** For a command that may make a stopped goal active. */
export function goOn(scene: Scene, name: string, input = {}) {
  const { expected } = scene;
  expected.halted &&= 'unsure';
  expected.resuming++;
  return command(scene, name, input).finally(() => expected.resuming--);
}
