/** Where a metric's values lie on its chart, from 0 at the bottom to 1 at the top. */

const MARGIN = 0.1;

/** The axis spans what was measured, not down to zero: a gain of 2% has to show. */
export function scaleOf(values: number[]): (value: number) => number {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return (value) => (low === high ? 0.5 : MARGIN + ((value - low) / (high - low)) * (1 - 2 * MARGIN));
}

/** Every how many columns a round is named below the chart. */
export const labelStepOf = (columns: number): number => Math.ceil(columns / 20);
