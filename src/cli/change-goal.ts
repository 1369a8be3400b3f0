import type { Command } from 'commander';
import type { Execute } from '../shared/commands';
import type { Goal } from '../shared/goal';
import { parseCount } from '../shared/quantities';
import type { Context } from './context';
import { findGoal } from './find-goal';
import { named } from './input/values';
import type { View } from './output';
import { withHost, type Need } from './reach';
import { goalBrief } from './views/goal';

export interface RevisionFlag {
  revision?: string;
}

export interface Target {
  execute: Execute;
  goal: Goal;
  /** The revision that the person named, else the present one. */
  at: { id: string; revision: number };
}

export function changingCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument('<id>')
    .option('--revision <n>', 'refuse if the goal is no longer at this revision');
}

export async function findTarget(execute: Execute, id: string, flags: RevisionFlag): Promise<Target> {
  const goal = await findGoal(execute, id);
  const revision =
    flags.revision === undefined ? goal.revision : named('--revision', parseCount, flags.revision);
  return { execute, goal, at: { id: goal.id, revision } };
}

/** Finds the goal, changes it, and prints it as it then is. */
export function changeGoal(
  context: Context,
  given: RevisionFlag & { id: string } & Need,
  change: (target: Target) => Promise<Goal>,
  view: View<Goal> = goalBrief,
): Promise<void> {
  return withHost(context, given, async ({ execute }) =>
    context.output.result(await change(await findTarget(execute, given.id, given)), view),
  );
}
