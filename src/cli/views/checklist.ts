import { clip, oneLine } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { GoalCriterion } from '../../shared/proof';
import { describeChecklist } from '../../shared/status';
import { indent, lines, type Style } from './style';

const OPEN_SHOWN = 3;
const EVIDENCE_CHARS = 300;

/** Every criterion, with what the judges saw. */
export function criteriaLines({ criteria }: Goal, style: Style): string {
  return lines(
    ...criteria.flatMap((criterion) => [
      criterionLine(criterion, style),
      indent(criterion.evidence && style.dim(clip(oneLine(criterion.evidence), EVIDENCE_CHARS)), 8),
    ]),
  );
}

/** The count and the next few, since a plan can have hundreds. */
export function checklistProgress({ checklist, criteria }: Goal, style: Style): string {
  if (!checklist) return '';
  const open = criteria.filter(({ met }) => !met);
  return lines(
    `${style.dim('Checklist:')} ${describeChecklist(checklist)}`,
    ...open.slice(0, OPEN_SHOWN).map(({ text }) => `  ${style.dim('○')} ${style.fit(text, 12)}`),
    open.length > OPEN_SHOWN && style.dim(`  and ${open.length - OPEN_SHOWN} more`),
  );
}

function criterionLine({ met, text }: GoalCriterion, style: Style): string {
  return `${met ? style.marked('done', 'Met ') : style.marked('quiet', 'Open')}  ${oneLine(text)}`;
}
