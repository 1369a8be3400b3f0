import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import type { Inspection, Judgement, Review } from '../../shared/proof';
import { describeChecklist } from '../../shared/status';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Baseline, CheckResults } from './check-results';
import { CriterionItem } from './checklist';
import { Evidence } from './evidence';
import { Findings } from './findings';
import { VERDICTS } from './timeline-rows';

/** All that decides "done", as of the latest review. */
export function Proof({ goal }: { goal: Goal }): ReactNode {
  const { review } = goal;
  return (
    <>
      <Evidence goal={goal} />
      <Checks goal={goal} />
      <Criteria goal={goal} />
      {review ? (
        <>
          <Guard goal={goal} guard={review.guard} />
          <Judges review={review} />
        </>
      ) : (
        <p className="muted">
          The guard’s findings and the judges’ verdicts appear once a round has been judged.
        </p>
      )}
    </>
  );
}

function Checks({ goal: { checks, review, baseline } }: { goal: Goal }): ReactNode {
  const results =
    review?.checks.filter((result) => checks.some(({ command }) => command === result.command)) ?? [];
  const notRun = checks.filter(({ command }) => !results.some((result) => result.command === command));
  return (
    <Section title="Checks" aside={review && <span className="small muted">After round {review.round}</span>}>
      {checks.length === 0 && <p className="muted">This goal has no checks, so models alone judge it.</p>}
      {results.length > 0 && <CheckResults results={results} baseline={baseline} openFailed />}
      {notRun.length > 0 && (
        <ul className="card divided">
          {notRun.map(({ command }, index) => (
            <li key={index} className="item">
              <CircleDashed className="muted" aria-hidden />
              <code className="grow">{command}</code>
              <Baseline baseline={baseline} command={command} />
              <span className="small muted">Runs after the round</span>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Criteria({ goal: { criteria, checklist } }: { goal: Goal }): ReactNode {
  if (!checklist) return null;
  return (
    <Section title="Criteria" aside={<span className="small muted">{describeChecklist(checklist)} met</span>}>
      <ul className="card divided">
        {criteria.map((criterion) => (
          <CriterionItem key={criterion.id} criterion={criterion} />
        ))}
      </ul>
    </Section>
  );
}

function Guard({ goal, guard: { findings, note } }: { goal: Goal; guard: Inspection }): ReactNode {
  return (
    <Section title="Guard">
      {note && <Notice tone="attention">{note}</Notice>}
      {findings.length > 0 && <Findings goal={goal} findings={findings} />}
      {findings.length === 0 && !note && (
        <p className="muted">It found no change to a protected file or a check, and no weakened test.</p>
      )}
    </Section>
  );
}

function Judges({ review: { audit, verification } }: { review: Review }): ReactNode {
  return (
    <Section title="Judges">
      <ul className="card divided">
        <Judge name="Auditor" judgement={audit} otherwise="It did not judge this round." />
        <Judge
          name="Verifier"
          judgement={verification}
          otherwise="No verdict. It is asked only when the auditor finds the work done and nothing vetoes."
        />
      </ul>
    </Section>
  );
}

function Judge(props: { name: string; judgement: Judgement | null; otherwise: string }): ReactNode {
  const { name, judgement, otherwise } = props;
  return (
    <li className="item top">
      <div className="grow">
        <p>
          <span className="strong">{name}</span> <span className="muted">{judgement?.model}</span>
        </p>
        <p className="hint" dir="auto">
          {judgement ? judgement.note : otherwise}
        </p>
      </div>
      {judgement && <span className="tag">{VERDICTS[judgement.verdict]}</span>}
    </li>
  );
}
