/** When a schedule runs. It has the year, as a run can be years away. */
export function formatRunTime(time: number, timeZone: string | undefined): string {
  return new Date(time).toLocaleString('en-US', {
    timeZone: timeZone?.trim() || undefined,
    weekday: 'short',
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}
