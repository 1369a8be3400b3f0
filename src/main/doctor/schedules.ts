import type { Diagnosis } from '../../shared/connection';
import { failureReport } from '../../shared/schedule-failure';
import type { Services } from '../control/services';
import { warning } from './finding';

/** Says nothing while every schedule starts its runs. */
export async function diagnoseSchedules({ execute }: Pick<Services, 'execute'>): Promise<Diagnosis[]> {
  const reports = (await execute('listSchedules', {})).flatMap((each) => failureReport(each) ?? []);
  if (reports.length === 0) return [];
  const remedy = 'Fix the cause, or edit, pause or remove the schedule.';
  return [warning('schedules', reports.join(' '), remedy, 'goalkeeper schedule list')];
}
