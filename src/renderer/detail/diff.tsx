import { useMemo, useState, type ReactNode } from 'react';
import { counted } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { diffLines, type DiffLine } from './diff-lines';

const PAGE = 500;
const SIGNS: Partial<Record<DiffLine['kind'], string>> = { added: '+', removed: '−' };

export function Diff({ goal, path }: { goal: Goal; path: string }): ReactNode {
  const diff = useQuery('getDiff', { id: goal.id, path });
  return (
    <Loaded query={diff} waiting="Comparing…">
      {(text) => <Lines text={text} path={path} />}
    </Loaded>
  );
}

function Lines({ text, path }: { text: string; path: string }): ReactNode {
  const lines = useMemo(() => diffLines(text), [text]);
  const [shown, setShown] = useState(PAGE);
  if (lines.length === 0) return <p className="muted">No line differs.</p>;
  return (
    <>
      <table className="diff" aria-label={`Changes to ${path}`}>
        <tbody>
          {lines.slice(0, shown).map((line, index) => (
            <tr key={index} data-kind={line.kind}>
              <td className="diff-number">{line.before}</td>
              <td className="diff-number">{line.after}</td>
              <td className="diff-sign">{SIGNS[line.kind]}</td>
              <td className="diff-text">{line.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {lines.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>
          Show more ({counted(lines.length - shown, 'line')} left)
        </Button>
      )}
    </>
  );
}
