import type { ReactNode } from 'react';
import type { LandingPreview } from '../../shared/commands/landing';
import { counted } from '../../shared/format';
import { listPaths } from '../../shared/undo';
import type { Doubt, FileChoice } from './file-choices';

const MARKS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };
const MAX_ROWS = 300;

const DOUBTS: Record<Doubt, { label: string; why: string }> = {
  secrets: {
    label: 'May hold secrets',
    why: 'it is named like a file of keys, or is a copy of one that you keep out of git.',
  },
  mixed: {
    label: 'Holds other work too',
    why: "the goal's lines cannot be parted from other uncommitted work. Ticked, the file lands whole.",
  },
  unsure: { label: 'May be your edit', why: "it changed while none of the agent's tools was writing." },
};

interface LandFilesProps {
  choices: FileChoice[];
  /** What these choices come to. Undefined while git works that out. */
  outcome: LandingPreview | undefined;
  /** The goal's files that the branch has, and that have no box. */
  already: string[];
  onTick: (path: string, isTicked: boolean) => void;
}

export function LandFiles({ choices, outcome, already, onTick }: LandFilesProps): ReactNode {
  const rows = choices.slice(0, MAX_ROWS);
  const committed = new Set(outcome?.files.map(({ path }) => path));
  const isToCommit = ({ isTicked, isCommitted }: FileChoice): boolean => isTicked && !isCommitted;
  const count = outcome?.fileCount ?? choices.filter(isToCommit).length;
  const unlisted = count - rows.filter((row) => isToCommit(row) || committed.has(row.path)).length;
  const doubts = [...new Set(rows.flatMap(({ doubt }) => doubt ?? []))];
  return (
    <div className="field">
      <p className="small strong">
        {count > 0 ? `${counted(count, 'file')} to commit` : 'Nothing more to commit'}
        {outcome && outcome.commits > 0 && (
          <span className="muted land-earlier">
            , with {counted(outcome.commits, 'commit')} from the worktree
          </span>
        )}
      </p>
      {rows.length > 0 && (
        <ul className="card land-files" aria-label="Files to commit">
          {rows.map(({ path, change, doubt, isTicked, isTakenBack, isCommitted }) => (
            <li key={path}>
              <label>
                <input
                  type="checkbox"
                  aria-label={path}
                  checked={isTicked}
                  disabled={isTakenBack}
                  onChange={(event) => onTick(path, event.target.checked)}
                />
                <abbr title={change} data-change={change}>
                  {MARKS[change]}
                </abbr>
                <span className="grow truncate" title={path}>
                  {path}
                </span>
                {isTakenBack || (!isTicked && committed.has(path)) ? (
                  <span className="toned fixed" data-tone="attention">
                    Takes back what was committed
                  </span>
                ) : isCommitted ? (
                  <span className="muted fixed">Committed already</span>
                ) : (
                  doubt && (
                    <span className="toned fixed" data-tone="attention">
                      {DOUBTS[doubt].label}
                    </span>
                  )
                )}
              </label>
            </li>
          ))}
          {unlisted > 0 && <li className="muted">and {unlisted} more to commit</li>}
          {choices.length > rows.length && (
            <li className="muted">and more that need your word, which stay out</li>
          )}
        </ul>
      )}
      {already.length > 0 && <p className="hint">Committed already: {listPaths(already, 5)}.</p>}
      {doubts.map((doubt) => (
        <p key={doubt} className="hint">
          {DOUBTS[doubt].label}: {DOUBTS[doubt].why}
        </p>
      ))}
    </div>
  );
}
