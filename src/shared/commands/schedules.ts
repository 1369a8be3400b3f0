import { z } from 'zod';
import { recurrenceSchema, scheduledGoalSchema, type Schedule } from '../schedule';
import { command } from './define';
import { nothing } from './goals';

/** The time zone is an IANA name, by default the system's. */
const timing = z.object({ when: recurrenceSchema, timeZone: z.string().max(100).optional() });

export const scheduleCommands = {
  listSchedules: command<Schedule[]>('person')(nothing),
  previewSchedule: command<number[]>('person')(timing),
  addSchedule: command<Schedule>('person')(timing.extend({ goal: scheduledGoalSchema })),
  removeSchedule: command<Schedule>('person')(z.object({ id: z.string() })),
};
