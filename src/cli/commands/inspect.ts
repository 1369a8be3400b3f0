import type { Command } from 'commander';
import type { Context } from '../context';
import { findGoal } from '../find-goal';
import { followGoal } from '../follow';
import { addServerFlag, serverOf, type PlaceFlags } from '../input/place';
import { withHost } from '../reach';
import { goalDetail, goalHeading } from '../views/goal';
import { warnIfDormant } from './list';

export function addInspectCommands(program: Command, context: Context): void {
  const { output } = context;

  program
    .command('show <id>')
    .description("print a goal's state, evidence and spend")
    .action((id: string) =>
      withHost(context, 'passive', async (host) => {
        const goal = await findGoal(host.execute, id);
        output.result(goal, goalDetail);
        warnIfDormant(context, host, [goal]);
      }),
    );

  addServerFlag(
    program.command('watch <id>').description('show the progress of a goal, and exit as "run" does'),
  ).action((id: string, flags: PlaceFlags) =>
    followGoal(context, {
      server: serverOf(flags, context.env),
      pauseOnInterrupt: false,
      async begin({ execute }) {
        const goal = await findGoal(execute, id);
        output.progress(goal, goalHeading);
        return goal;
      },
    }),
  );

  program
    .command('attach <id>')
    .description("print the command that opens the goal's session in OpenCode")
    .action((id: string) =>
      withHost(context, 'refuse', async ({ execute }) => {
        const goal = await findGoal(execute, id);
        const attachCommand = await execute('getAttachCommand', { id: goal.id });
        output.result({ ...goal, attachCommand }, (plain) => plain.attachCommand);
      }),
    );
}

export function addReportCommand(program: Command, context: Context): void {
  program
    .command('report <id>')
    .description('print the whole goal as Markdown, or with --pr a summary')
    .option('--pr', 'only what changed and why, how it was proven, and what is open')
    .action((id: string, { pr }: { pr?: boolean }) =>
      withHost(context, 'passive', async ({ execute }) => {
        const goal = await findGoal(execute, id);
        const report = await execute(pr ? 'getPullRequestReport' : 'getReport', { id: goal.id });
        context.output.result({ ...goal, report }, (plain) => plain.report.trimEnd());
      }),
    );
}
