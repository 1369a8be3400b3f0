import type { ReactNode } from 'react';

interface FigureProps {
  label: string;
  value: string;
  /** Stands after the value, such as the budget. */
  of?: string;
  /** How much of its budget is used, where it has one. */
  share?: number;
}

/** One entry of a `dl.figures`. */
export function Figure({ label, value, of, share }: FigureProps): ReactNode {
  return (
    <div className="figure">
      <dt>{label}</dt>
      <dd>
        <span className="figure-value">{value}</span> {of && <span className="muted">{of}</span>}
        {share !== undefined && <Meter share={share} spent={share >= 1} />}
      </dd>
    </div>
  );
}

/** A bar that repeats the figure beside it. */
export function Meter({ share, spent = false }: { share: number; spent?: boolean }): ReactNode {
  return (
    <span className="meter" data-full={spent} aria-hidden>
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
