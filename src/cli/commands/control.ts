import { Option, type Command } from 'commander';
import type { GoalEdit } from '../../shared/commands/goals';
import { Refusal } from '../../shared/errors';
import { followersOf } from '../../shared/followers';
import type { Goal } from '../../shared/goal';
import { isEditable, TERM_NAMES } from '../../shared/terms';
import { changeGoal, changingCommand, findTarget, type RevisionFlag, type Target } from '../change-goal';
import type { Context } from '../context';
import { findGoal } from '../find-goal';
import { followGoal } from '../follow';
import { metricOf } from '../input/metric';
import { addServerFlag, serverOf, type PlaceFlags } from '../input/place';
import { addTermFlags } from '../input/term-flags';
import { afterOf, limitsOf, termsOf, type TermFlags } from '../input/terms';
import { givenText } from '../input/text';
import { withHost, type Host } from '../reach';
import { budgetLine, goalBrief, goalHeading, goalWithBudget } from '../views/goal';
import { lines } from '../views/style';

interface EditFlags extends TermFlags, RevisionFlag {
  objective?: string;
  file?: string;
}

interface WatchFlags extends PlaceFlags, RevisionFlag {
  watch?: boolean;
}

type ResumeFlags = EditFlags & WatchFlags & { fresh?: boolean };

export function addControlCommands(program: Command, context: Context): void {
  changingCommand(program, 'pause', 'stop the running turn, and pause the goal').action(
    (id: string, { revision }: RevisionFlag) =>
      changeGoal(context, { id, revision, otherwise: 'passive' }, ({ execute, at }) =>
        execute('pauseGoal', at),
      ),
  );

  const resuming = changingCommand(program, 'resume', 'go on with a goal, with raised limits if need be');
  resuming.option('--fresh', 'go on in a new session, with a hand-over from the old one');
  addEditFlags(addWatchFlags(resuming)).action((id: string, flags: ResumeFlags) =>
    resume(context, id, flags),
  );

  addEditFlags(changingCommand(program, 'edit', "change a goal's objective, checks, limits or model")).action(
    (id: string, flags: EditFlags) => edit(context, id, flags),
  );

  changingCommand(program, 'finish', 'mark a stopped goal as done, on your own word').action(
    (id: string, { revision }: RevisionFlag) =>
      changeGoal(context, { id, revision, otherwise: 'passive' }, ({ execute, at }) =>
        execute('finishGoal', at),
      ),
  );

  addTermFlags(
    addWatchFlags(changingCommand(program, 'reopen', 'have a complete goal go on, with your feedback')),
    ['limits'],
  )
    .argument('<feedback>', 'what is still wrong or missing, or - to read it from stdin')
    .action((id: string, feedback: string, flags: WatchFlags & TermFlags) =>
      reopen(context, id, feedback, flags),
    );

  changingCommand(program, 'clear', 'stop a goal and delete it; its session and files stay').action(
    (id: string, flags: RevisionFlag) =>
      withHost(context, 'passive', (host) => clear(context, host, id, flags)),
  );

  changingCommand(program, 'move', 'move a queued goal within the queue')
    .addOption(new Option('--before <goal>', 'put it ahead of this one').conflicts('last'))
    .option('--last', 'put it at the end')
    .action((id: string, { before, last, revision }: RevisionFlag & { before?: string; last?: boolean }) => {
      if (before === undefined && !last)
        throw new Refusal('invalid', 'Say where to, with --before GOAL or --last.');
      return changeGoal(context, { id, revision, otherwise: 'passive' }, async ({ execute, at }) =>
        execute('moveGoal', {
          ...at,
          before: before === undefined ? null : (await findGoal(execute, before)).id,
        }),
      );
    });

  changingCommand(
    program,
    'take-over',
    "take a session from another supervisor, such as OpenCode's own /goal",
  )
    .option('--adopt-objective', "use the objective of OpenCode's goal in place of this one's")
    .action((id: string, { revision, adoptObjective }: RevisionFlag & { adoptObjective?: boolean }) =>
      changeGoal(context, { id, revision, otherwise: 'refuse' }, ({ execute, at }) =>
        execute('takeOverGoal', { ...at, adoptObjective }),
      ),
    );
}

function addWatchFlags(command: Command): Command {
  return addServerFlag(command.option('--watch', 'then follow it as "run" does'));
}

function addEditFlags(command: Command): Command {
  command
    .optionsGroup('Objective:')
    .option('--objective <text>', 'the new objective, or - to read it from stdin')
    .option('--file <file>', 'read the new objective from a file');
  return addTermFlags(command, TERM_NAMES.filter(isEditable)).addHelpText(
    'after',
    '\n--check, --protect and --fallback replace the whole list.',
  );
}

async function editOf(
  { execute, goal }: Target,
  flags: EditFlags,
  objective: string | undefined,
): Promise<GoalEdit> {
  return {
    ...termsOf(flags, goal.checks),
    metric: metricOf(flags, goal.metric),
    objective,
    after: await afterOf(execute, flags),
  };
}

/** A budget that is taken away may give way to the default, so the one that holds is shown. */
const viewAfter = (flags: TermFlags): typeof goalBrief => (limitsOf(flags) ? goalWithBudget : goalBrief);

async function edit(context: Context, id: string, flags: EditFlags): Promise<void> {
  const objective = await givenText(flags.objective, flags.file);
  await changeGoal(
    context,
    { id, revision: flags.revision, otherwise: 'passive' },
    async (target) => {
      const changes = await editOf(target, flags, objective);
      if (Object.values(changes).every((change) => change === undefined))
        throw new Refusal(
          'invalid',
          'Nothing to change. Give --objective, --check or a limit; --help lists them all.',
        );
      return target.execute('editGoal', { ...target.at, ...changes });
    },
    viewAfter(flags),
  );
}

async function resume(context: Context, id: string, flags: ResumeFlags): Promise<void> {
  const objective = await givenText(flags.objective, flags.file);
  await goOn(context, id, flags, async (target) =>
    target.execute('resumeGoal', {
      ...target.at,
      edit: {
        ...(await editOf(target, flags, objective)),
        searchPath: mayLackPath(target.goal) ? context.env.PATH : undefined,
      },
      fresh: flags.fresh,
    }),
  );
}

/** The terminal that resumes such a goal may have the command that it could not find. */
function mayLackPath({ cause }: Goal): boolean {
  return cause === 'check-unusable' || cause === 'setup-failed' || cause === 'metric-failed';
}

async function reopen(
  context: Context,
  id: string,
  typed: string,
  flags: WatchFlags & TermFlags,
): Promise<void> {
  const limits = limitsOf(flags);
  const feedback = (await givenText(typed, undefined)) ?? '';
  await goOn(context, id, flags, ({ execute, at }) => execute('reopenGoal', { ...at, feedback, limits }));
}

/** Makes a goal active again, and with --watch follows it. */
function goOn(
  context: Context,
  id: string,
  flags: WatchFlags & TermFlags,
  activate: (target: Target) => Promise<Goal>,
): Promise<void> {
  const hint = 'Or add --watch, to run the goal in this terminal.';
  if (!flags.watch)
    return changeGoal(
      context,
      { id, revision: flags.revision, otherwise: 'refuse', hint },
      activate,
      viewAfter(flags),
    );
  return followGoal(context, {
    server: serverOf(flags, context.env),
    pauseOnInterrupt: true,
    skipPast: true,
    async begin({ execute }) {
      const goal = await activate(await findTarget(execute, id, flags));
      context.output.progress(goal, goalHeading);
      if (limitsOf(flags)) context.output.progress(goal, budgetLine);
      return goal;
    },
  });
}

async function clear({ output }: Context, { execute }: Host, id: string, flags: RevisionFlag): Promise<void> {
  const { at, goal: first } = await findTarget(execute, id, flags);
  const followers = followersOf(first, (await execute('getOverview', { finished: 0 })).goals);
  output.result(await execute('clearGoal', at), (goal, style) =>
    lines(
      `Cleared ${goalHeading(goal, style)}`,
      goal.worktree?.removed === false &&
        `Its work stays in ${goal.worktree.path}, on the branch ${goal.worktree.branch}.`,
      ...followers.map(
        (follower) => `${follower.id} was to follow it, and waits for you now: resume it, or clear it too.`,
      ),
    ),
  );
}
