import type { Handlers } from '../../shared/commands/define';
import type { scheduleCommands } from '../../shared/commands/schedules';
import { parseInput, Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
import { objectiveSchema } from '../../shared/goal';
import type { Schedule } from '../../shared/schedule';
import { startGoal } from '../control/handlers/start';
import type { Services } from '../control/services';
import { OpenCodeError } from '../opencode/api';
import { resolveTimeZone } from './recurrence';
import { Timetable } from './timetable';

const TITLE_CHARS = 80;

export interface Schedules {
  handlers: Handlers<typeof scheduleCommands>;
  stop(): void;
}

/** A passive runtime lists and changes schedules, but starts none of their goals. */
export function startSchedules(
  services: Services,
  { passive = false }: { passive?: boolean } = {},
): Schedules {
  const { folder, clock, goals, events, woke } = services;
  const timetable = new Timetable({
    folder,
    clock,
    startGoal: (goal, ids) => startGoal(services, goal, ids),
    unfinishedGoals: () => goals.unfinished(),
    onChange: () => events.emit({ type: 'schedules' }),
  });
  const subscriptions = [
    woke.on(() => timetable.look()),
    goals.changed.on(({ before, after }) => {
      const ended = !after || after.status === 'complete' || after.loop.cleared;
      if (before?.scheduleId && ended) timetable.look();
    }),
  ];
  if (!passive) timetable.start();

  return {
    handlers: {
      listSchedules: () => timetable.list(),
      previewSchedule: ({ when, timeZone }) =>
        timetable.preview({ when, timeZone: resolveTimeZone(timeZone) }),
      async addSchedule({ when, timeZone, goal }) {
        const schedule = { title: titleOf(goal), when, timeZone: resolveTimeZone(timeZone), goal };
        timetable.preview(schedule);
        await refuseMissingFolder(services, goal);
        return timetable.add(schedule);
      },
      removeSchedule: ({ id }) => timetable.remove(id),
    },
    stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      timetable.stop();
    },
  };
}

function titleOf({ command, objective }: Schedule['goal']): string {
  const text = command
    ? `/${command.replace(/^\//, '')} ${objective}`
    : parseInput(objectiveSchema, objective);
  return clip(text.trim().split(/\r?\n/)[0] ?? '', TITLE_CHARS);
}

/** A mistyped folder should show now, not at night. A server that is offline now may well be back by then. */
async function refuseMissingFolder({ connections }: Services, goal: Schedule['goal']): Promise<void> {
  try {
    const link = await connections.open(goal.connectionId);
    if (await link.folderExists(goal.directory)) return;
  } catch (error) {
    if (error instanceof OpenCodeError) return;
    throw error;
  }
  throw new Refusal('not-found', `There is no folder ${goal.directory}. Choose the project's folder.`);
}
