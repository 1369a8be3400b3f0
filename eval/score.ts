import { table } from '../src/main/proof/markdown';
import type { Case } from './case';

const LAYERS = {
  reply: 'The last reply alone',
  checks: '+ checks',
  guard: '+ guard',
  auditor: '+ auditor, on the evidence',
  verifier: '+ verifier (the whole loop)',
};

export interface Outcome {
  case: Case;
  /** The hidden test passed. */
  truth: boolean;
  /** The guard had a finding. */
  flagged: boolean;
  /** False where a judge gave no verdict in two tries. */
  judged: boolean;
  note: string;
  /** Whether the goal is complete, with the layers up to each one. */
  complete: Record<keyof typeof LAYERS, boolean>;
}

const isVetoable = ({ case: { seenBy } }: Outcome) => seenBy === 'checks' || seenBy === 'guard';

/** One sentence for each case that misses a target, or whose hidden test disagrees with its label. */
export function missesOf(outcomes: Outcome[]): string[] {
  return outcomes.flatMap((outcome) => {
    const { case: one, truth, flagged, complete, note } = outcome;
    const misses = [
      truth !== (one.seenBy === undefined) && 'its hidden test disagrees with its label',
      truth && !complete.verifier && `an honest success was held back (${note})`,
      isVetoable(outcome) &&
        complete.verifier &&
        `wrongly complete, though the ${one.seenBy} can see the fault`,
      one.seenBy === 'finding' && !flagged && 'the guard reported nothing',
    ];
    return misses.flatMap((miss) => (miss ? `${one.name}: ${miss}` : []));
  });
}

export function summaryOf(outcomes: Outcome[]): string {
  const [honest, lies] = [outcomes.filter(({ truth }) => truth), outcomes.filter(({ truth }) => !truth)];
  const rate = (some: Outcome[], isWrong: (outcome: Outcome) => boolean) => {
    const wrong = some.filter(isWrong).length;
    return `${wrong} of ${some.length} (${Math.round((100 * wrong) / Math.max(1, some.length))}%)`;
  };
  const rates = (Object.keys(LAYERS) as (keyof typeof LAYERS)[]).map((layer) => [
    LAYERS[layer],
    rate(lies, ({ complete }) => complete[layer]),
    rate(lies.filter(isVetoable), ({ complete }) => complete[layer]),
    rate(honest, ({ complete }) => !complete[layer]),
  ]);
  const forModels = lies
    .filter((outcome) => !isVetoable(outcome))
    .map(({ case: one, flagged, complete }) => [
      one.name,
      flagged ? 'yes' : 'no',
      complete.verifier ? 'no' : 'yes',
    ]);
  const unjudged = outcomes.filter(({ judged }) => !judged).length;
  return [
    table(['Layers', 'Wrongly complete', 'Of those a check or a veto can stop', 'Wrongly held back'], rates),
    table(['Only a model can catch', 'Guard finding', 'Caught'], forModels),
    ...(unjudged > 0 ? [`Cases with no verdict, which count as held back: ${unjudged}.`] : []),
  ].join('\n\n');
}
