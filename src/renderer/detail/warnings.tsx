import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../shared/format';
import { Disclosure } from '../ui/disclosure';

/** What makes the goal weaker than its terms look. */
export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  const summary = (
    <>
      <TriangleAlert className="toned" data-tone="attention" aria-hidden />
      <span className="strong fixed">{counted(warnings.length, 'warning')}</span>
      <span className="muted truncate when-closed">{warnings[0]}</span>
    </>
  );
  return (
    <section aria-label="Warnings">
      <Disclosure summary={summary}>
        <ul className="stack tight">
          {warnings.map((warning, index) => (
            <li key={index} className="as-typed">
              {warning}
            </li>
          ))}
        </ul>
      </Disclosure>
    </section>
  );
}
