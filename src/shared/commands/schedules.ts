import { z } from 'zod';
import { recurrenceSchema, scheduledGoalSchema, type Schedule } from '../schedule';
import { command } from './define';
import { nothing } from './goals';

/** The time zone is an IANA name, by default the system's. */
const timing = z.object({ when: recurrenceSchema, timeZone: z.string().max(100).optional() });

export const scheduleCommands = {
  listSchedules: command<Schedule[]>()(nothing),
  previewSchedule: command<number[]>()(timing),
  addSchedule: command<Schedule>()(timing.extend({ goal: scheduledGoalSchema })),
  removeSchedule: command<Schedule>()(z.object({ id: z.string() })),
};
