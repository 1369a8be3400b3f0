import type { ReactNode } from 'react';
import { failureReport } from '../../shared/schedule-failure';
import { navigation, show } from '../state/navigation';
import { useStore } from '../state/store';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

/** Shown while a schedule cannot start, except on the screen whose rows say so. */
export function FailingSchedules(): ReactNode {
  const reports = useQuery('listSchedules', {}).data?.flatMap((each) => failureReport(each) ?? []) ?? [];
  const saidBelow = useStore(navigation, ({ view }) => view.name === 'schedules');
  if (reports.length === 0 || saidBelow) return null;
  return (
    <Notice
      tone="failed"
      action={<Button onClick={() => show({ name: 'schedules' })}>Open schedules</Button>}
    >
      {reports[0]}
      {reports.length > 1 && ` ${reports.length - 1} more could not start either.`}
    </Notice>
  );
}
