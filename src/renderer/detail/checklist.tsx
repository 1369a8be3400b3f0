import { Circle, CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import type { GoalCriterion } from '../../shared/proof';
import { describeChecklist } from '../../shared/status';
import { Disclosure } from '../ui/disclosure';
import { Segments } from '../ui/fields';
import { Meter } from '../ui/figure';

/** A longer list can be narrowed to what is open, or met. */
const FILTERED_FROM = 9;

type Filter = 'all' | 'open' | 'met';

/** The goal's criteria, each with the judges' evidence. */
export function Checklist({ goal: { checklist, criteria } }: { goal: Goal }): ReactNode {
  const [filter, setFilter] = useState<Filter>('all');
  if (!checklist) return null;
  const next = criteria.find(({ met }) => !met);
  const shown = criteria.filter(({ met }) => filter === 'all' || met === (filter === 'met'));
  const summary = (
    <>
      <span className="strong fixed">{describeChecklist(checklist)} met</span>
      <Meter share={checklist.met / checklist.total} />
      <span className="muted truncate">{next ? `Open: ${next.text}` : 'The checklist, with evidence'}</span>
    </>
  );
  return (
    <section className="checklist" aria-label="Checklist">
      <Disclosure summary={summary}>
        {criteria.length >= FILTERED_FROM && (
          <Segments<Filter>
            label="Items to show"
            options={{ all: 'All', open: 'Open', met: 'Met' }}
            value={filter}
            onChange={setFilter}
          />
        )}
        {shown.length === 0 ? (
          <p className="muted">No item is {filter}.</p>
        ) : (
          <ol key={filter} className="stack" tabIndex={0}>
            {shown.map((criterion) => (
              <CriterionItem key={criterion.id} criterion={criterion} />
            ))}
          </ol>
        )}
      </Disclosure>
    </section>
  );
}

export function CriterionItem({
  criterion: { text, met, evidence },
}: {
  criterion: GoalCriterion;
}): ReactNode {
  const Icon = met ? CircleCheck : Circle;
  return (
    <li className="criterion">
      <Icon
        className="toned"
        data-tone={met ? 'done' : 'quiet'}
        role="img"
        aria-label={met ? 'Met' : 'Open'}
      />
      <div className="grow" dir="auto">
        <p>{text}</p>
        {evidence && <p className="hint">{evidence}</p>}
      </div>
    </li>
  );
}
