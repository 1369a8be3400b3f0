import type { Spend } from '../../shared/usage';
import { isTurn, type TimelineRow } from './timeline-rows';

const MAX_BARS = 25;

/** The running total before each next round. Of many rounds, evenly spaced ones that include the last. */
export function spendSeries(rows: TimelineRow[]): { round: number; spend: Spend }[] {
  const rounds = [...new Map(rows.filter(isTurn).map(({ number, spendAfter }) => [number, spendAfter]))];
  const stride = Math.ceil(rounds.length / MAX_BARS);
  return rounds
    .filter((_, index) => (rounds.length - 1 - index) % stride === 0)
    .map(([round, spend]) => ({ round, spend }));
}
