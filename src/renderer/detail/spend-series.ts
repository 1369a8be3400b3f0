import type { TimelineEntry } from '../../shared/timeline';
import type { Spend } from '../../shared/usage';
import { timelineRows } from './timeline-rows';

const MAX_BARS = 25;

/** The running total at the end of each round. Of many rounds, evenly spaced ones that include the last. */
export function spendSeries(entries: TimelineEntry[], spendNow: Spend): { round: number; spend: Spend }[] {
  const rounds = timelineRows(entries, spendNow).filter((row) => row.type === 'round');
  const stride = Math.ceil(rounds.length / MAX_BARS);
  return rounds
    .filter((_, index) => (rounds.length - 1 - index) % stride === 0)
    .map(({ number, spendAfter }) => ({ round: number, spend: spendAfter }));
}
