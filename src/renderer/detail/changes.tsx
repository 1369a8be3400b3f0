import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import type { ChangedFile, Inspection } from '../../shared/proof';
import { openFindings } from '../../shared/review';
import { useQuery } from '../state/use-query';
import { Disclosure } from '../ui/disclosure';
import { Loaded } from '../ui/loaded';
import { Notice } from '../ui/notice';
import { plural } from '../ui/words';
import { Diff } from './diff';

const CHANGES: Record<ChangedFile['change'], string> = {
  added: 'Added',
  modified: 'Modified',
  deleted: 'Deleted',
  renamed: 'Renamed',
};
const OPEN_UP_TO = 3;

export function Changes({ goal }: { goal: Goal }): ReactNode {
  const changes = useQuery('getChanges', { id: goal.id });
  return (
    <Loaded query={changes} waiting="Comparing with the goal’s start…">
      {(inspection) => <Files goal={goal} inspection={inspection} />}
    </Loaded>
  );
}

function Files({ goal, inspection }: { goal: Goal; inspection: Inspection }): ReactNode {
  const { changedFiles, changedCount, note } = inspection;
  return (
    <div className="stack">
      {note && <Notice tone="attention">{note}</Notice>}
      {(changedCount > 0 || !note) && (
        <p className="muted">
          {changedCount === 0 ? 'No file has' : plural(changedCount, 'file')} changed since the goal began.
          {changedCount > changedFiles.length && ` These are the first ${changedFiles.length}.`}
        </p>
      )}
      {changedFiles.length > 0 && (
        <ul className="card divided" aria-label="Changed files">
          {changedFiles.map(({ path, change, from }) => {
            const summary = (
              <>
                <code className="grow truncate" title={path}>
                  {from ? `${from} → ${path}` : path}
                </code>
                {openFindings(inspection).some((finding) => finding.path === path) && (
                  <span className="tag toned" data-tone="attention">
                    Guard finding
                  </span>
                )}
                <span className="small muted">{CHANGES[change]}</span>
              </>
            );
            return (
              <li key={path}>
                <Disclosure summary={summary} open={changedCount <= OPEN_UP_TO}>
                  <Diff goal={goal} path={path} />
                </Disclosure>
              </li>
            );
          })}
        </ul>
      )}
    </div>
  );
}
