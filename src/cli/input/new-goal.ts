import type { Command } from 'commander';
import type { InputOf } from '../../shared/commands';
import { parseInput, Refusal } from '../../shared/errors';
import { objectiveSchema } from '../../shared/goal';
import type { Metric } from '../../shared/metric';
import { metricOf } from './metric';
import { addPlaceFlags, fullPath, type PlaceFlags } from './place';
import { addTermFlags, termsOf, type TermFlags } from './terms';
import { givenText } from './text';
import { collect } from './values';

export interface NewGoalFlags extends TermFlags, PlaceFlags {
  like?: string;
  file?: string;
  command?: string;
  agent?: string;
  baseline?: boolean;
  allowDir?: string[] | false;
  worktree?: boolean;
  setup?: string;
}

export type NewGoal = Omit<InputOf<'startGoal'>, 'connectionId' | 'directory'>;

/** The flags that `start`, `run` and `schedule add` share. */
export function addNewGoalFlags(command: Command): Command {
  command
    .argument('[objective]', 'what should be true at the end, or - to read it from stdin')
    .optionsGroup('Objective:')
    .option('--file <file>', 'read the objective from a file, such as a plan')
    .option('--command <name>', 'use an OpenCode slash command; the text is its arguments')
    .optionsGroup('Where and who:');
  addPlaceFlags(command)
    .option('--model <provider/model>', "the model that works (default: OpenCode's)")
    .option('--variant <name>', 'a variant of that model, such as high')
    .option('--agent <name>', 'the agent that works')
    .option('--worktree', 'work on a new branch, in a git worktree of its own')
    .option('--setup <command>', 'run this in the worktree before round 1');
  return addTermFlags(command)
    .optionsGroup('Proof:')
    .option('--baseline', 'run the checks once before round 1 (the default)')
    .option('--no-baseline', 'skip that run')
    .optionsGroup('While you are away:')
    .option('--allow-dir <folder>', 'a folder that the agent may use unasked; repeat it for more', collect)
    .optionsGroup('Taking away:')
    .option('--no-checks', 'run no checks')
    .option('--no-protect', 'protect no files')
    .option('--no-allow-dir', 'allow no folder outside the project')
    .option('--no-worktree', 'work in the folder itself');
}

/** Refuses what can be told without a runtime, before one is started. */
export async function newGoalOf(
  typed: string | undefined,
  flags: NewGoalFlags,
  hasOtherSource = false,
  presentMetric?: Metric | null,
): Promise<NewGoal> {
  // The goal that it is like may have the checks to time, the metric, the worktree and the objective.
  const isLike = flags.like !== undefined;
  const terms = termsOf(isLike ? { ...flags, checkTimeout: undefined } : flags);
  const metric = isLike ? undefined : metricOf(flags, presentMetric);
  if (flags.setup !== undefined && !flags.worktree && !isLike)
    throw new Refusal('invalid', '--setup prepares a worktree. Add --worktree.');
  const objective = await givenText(typed, flags.file);
  if (!hasOtherSource && flags.command === undefined && !(isLike && objective === undefined)) {
    if (objective === undefined)
      throw new Refusal(
        'invalid',
        'The objective is missing. Give it in quotes, with --file FILE, or as - for stdin.',
      );
    parseInput(objectiveSchema, objective);
  }
  const { agent, command, baseline, allowDir } = flags;
  const worktree = flags.worktree ? { setup: flags.setup } : undefined;
  const allowedDirectories = allowDir === false ? [] : allowDir?.map((dir) => fullPath('--allow-dir', dir));
  return {
    ...terms,
    metric,
    objective: objective ?? '',
    agent,
    command,
    worktree,
    baseline,
    allowedDirectories,
  };
}
