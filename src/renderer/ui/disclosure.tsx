import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  /** Holds until the person opens or closes it. */
  open?: boolean;
  children: ReactNode;
}

/** Its content exists only while it is open, so a closed one reads and draws nothing. */
export function Disclosure({ summary, open: suggested = false, children }: DisclosureProps): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? suggested;
  return (
    <div className="disclosure">
      <button type="button" className="disclosure-head" aria-expanded={open} onClick={() => setChosen(!open)}>
        <ChevronRight className="disclosure-arrow" aria-hidden />
        {summary}
      </button>
      {open && <div className="disclosure-body">{children}</div>}
    </div>
  );
}
