import type { Command } from 'commander';
import type { Recurrence, Schedule } from '../../shared/schedule';
import type { Context } from '../context';
import { onlyMatch } from '../find-goal';
import { addNewGoalFlags, newGoalOf, type NewGoalFlags } from '../input/new-goal';
import { placeOf } from '../input/place';
import { addTimingFlags, DAYS, timingOf, type TimingFlags } from '../input/recurrence';
import { NOT_RUNNING, withHost } from '../reach';
import { indent, lines, paragraphs, shortPath, table, type Style } from '../views/style';

export function addScheduleCommands(program: Command, context: Context): void {
  const { output } = context;
  const schedule = program.command('schedule').description('start a goal at a set time, or again and again');

  addNewGoalFlags(addTimingFlags(schedule.command('add').description('add a schedule'))).action(
    async (objective: string | undefined, flags: NewGoalFlags & TimingFlags) => {
      const timing = timingOf(flags);
      const goal = await newGoalOf(objective, flags);
      await withHost(context, 'passive', async (host) => {
        const place = await placeOf(host, flags);
        output.result(
          await host.execute('addSchedule', { ...timing, goal: { ...goal, ...place } }),
          scheduleView,
        );
        if (host.kind === 'passive') output.note(`\nIt is stored, but will not start yet: ${NOT_RUNNING}`);
      });
    },
  );

  schedule
    .command('list')
    .description('list the schedules and their next runs')
    .action(() =>
      withHost(context, 'passive', async ({ execute }) =>
        output.result(
          await execute('listSchedules', {}),
          (all, style) => paragraphs(...all.map((each) => scheduleView(each, style))) || 'No schedules.',
        ),
      ),
    );

  addTimingFlags(schedule.command('preview').description('print the next runs, and store nothing')).action(
    (flags: TimingFlags) => {
      const timing = timingOf(flags);
      return withHost(context, 'passive', async ({ execute }) =>
        output.result(
          await execute('previewSchedule', timing),
          (runs) => lines(...runs.map((run) => timeIn(timing.timeZone, run))) || 'No run is to come.',
        ),
      );
    },
  );

  schedule
    .command('remove <id>')
    .description('remove a schedule; the goals that it started stay')
    .action((typed: string) =>
      withHost(context, 'passive', async ({ execute }) => {
        const { id } = onlyMatch(
          await execute('listSchedules', {}),
          typed.trim(),
          'schedule',
          'goalkeeper schedule list',
        );
        output.result(
          await execute('removeSchedule', { id }),
          ({ title }) => `Removed the schedule ${id}  ${title}`,
        );
      }),
    );
}

function scheduleView(
  { id, title, when, timeZone, goal, nextRuns, lastRun }: Schedule,
  style: Style,
): string {
  const outcome =
    lastRun && (lastRun.problem ? style.marked('failed', lastRun.problem) : `goal ${lastRun.goalId}`);
  const rows = [
    ['When', `${recurrenceWords(when)} (${timeZone})`],
    [
      'Next',
      nextRuns
        .slice(0, 3)
        .map((run) => timeIn(timeZone, run))
        .join('; ') || 'no run is to come',
    ],
    ...(lastRun ? [['Last', `${timeIn(timeZone, lastRun.at)}: ${outcome}`]] : []),
    ['Folder', shortPath(goal.directory)],
  ];
  const facts = table(rows.map(([name = '', value = '']) => [style.dim(name), value]));
  return lines(`${style.bold(id)}  ${style.fit(title, id.length + 2)}`, indent(lines(...facts)));
}

function recurrenceWords(when: Recurrence): string {
  switch (when.kind) {
    case 'once':
      return `once, on ${when.at.replace('T', ' at ')}`;
    case 'daily':
      return `daily at ${when.time}`;
    case 'weekly':
      return `${when.days.map((day) => DAYS[day]).join(', ')} at ${when.time}`;
    case 'cron':
      return `cron ${when.pattern}`;
  }
}

function timeIn(timeZone: string | undefined, time: number): string {
  return new Date(time).toLocaleString('en-US', {
    timeZone: timeZone?.trim() || undefined,
    weekday: 'short',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}
