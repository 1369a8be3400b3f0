import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../shared/format';
import type { GoalSummary } from '../../shared/goal';
import { isSame } from '../state/merge';
import { runtime } from '../state/runtime';
import { useStore } from '../state/store';
import { replaceWithUndo } from '../state/undo';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/button';
import { projectFolder } from '../ui/words';
import { draft } from './draft';
import { choicesFrom, type GoalForm } from './form';
import { isRemembered } from './projects';

function lastGoalIn(goals: Iterable<GoalSummary>, form: GoalForm): GoalSummary | undefined {
  return [...goals]
    .filter((goal) => goal.connectionId === form.connectionId && projectFolder(goal) === form.directory)
    .sort((a, b) => b.createdAt - a.createdAt)[0];
}

/** Where the project's last goal came from the command line, `/goal` or a schedule, its terms are a click away. */
export function LastGoalOffer({ form }: { form: GoalForm }): ReactNode {
  const last = useStore(runtime, ({ goals }) => lastGoalIn(goals.values(), form));
  const terms = useQuery('getTemplate', last && !isRemembered(last.id) ? { id: last.id } : null).data?.terms;
  const choices = terms && choicesFrom(terms);
  if (!last || !choices || isSame(choices, form.choices)) return null;
  const facts = [
    counted(choices.checks.length, 'check'),
    terms.limits?.cost && choices.limits.cost,
    choices.model,
  ];
  return (
    <div className="row" role="group" aria-label="Last goal">
      <Button
        look="quiet"
        icon={History}
        onClick={() => replaceWithUndo(draft, { choices }, 'The last goal’s terms were filled in')}
      >
        Use the last goal’s terms
      </Button>
      <p className="hint truncate">
        {facts.filter(Boolean).join(' · ')} · <bdi>“{last.title}”</bdi>
      </p>
    </div>
  );
}
