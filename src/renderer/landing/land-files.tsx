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
          {rows.map((row) => (
            <FileRow
              key={row.path}
              choice={row}
              takesBack={row.isTakenBack || (!row.isTicked && committed.has(row.path))}
              onTick={(isTicked) => onTick(row.path, isTicked)}
            />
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

interface FileRowProps {
  choice: FileChoice;
  /** The landing removes something of the file from the branch. */
  takesBack: boolean;
  onTick: (isTicked: boolean) => void;
}

function FileRow({ choice, takesBack, onTick }: FileRowProps): ReactNode {
  const { path, change, doubt, isTicked, isTakenBack, isCommitted } = choice;
  const cautions = [doubt && DOUBTS[doubt].label, takesBack && 'Takes back what was committed'].filter(
    Boolean,
  );
  return (
    <li>
      <label>
        <input
          type="checkbox"
          aria-label={path}
          checked={isTicked}
          disabled={isTakenBack}
          onChange={(event) => onTick(event.target.checked)}
        />
        <abbr title={change} data-change={change}>
          {MARKS[change]}
        </abbr>
        <span className="grow truncate" title={path}>
          {path}
        </span>
        {cautions.length > 0 && (
          <span className="toned fixed" data-tone="attention">
            {cautions.join(' · ')}
          </span>
        )}
        {isCommitted && !takesBack && <span className="muted fixed">Committed already</span>}
      </label>
    </li>
  );
}
