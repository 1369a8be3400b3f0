import { lazy, Suspense, type ReactNode } from 'react';
import type { FileDiff } from '../../shared/checkpoint';
import type { FileStat } from '../../shared/commands/changes';
import type { Goal } from '../../shared/goal';
import type { Finding } from '../../shared/proof';
import { isVetoing } from '../../shared/review';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Empty, Notice, Refused } from '../ui/notice';
import type { Comments } from './comments';
import { ChangeIcon, Counts, FilePath } from './file-row';
import type { Preferences } from './preferences';

// Asked for with the view, so that it loads while git compares.
const drawing = import('./drawn-diff');
const DrawnDiff = lazy(() => drawing);

const NOT_DRAWN: Record<NonNullable<FileDiff['omitted']>, [title: string, text: string]> = {
  binary: ['Binary file', 'It has no lines to compare.'],
  secret: ['This file may hold secrets', 'It is only named here. Open it in the folder to see it.'],
  'too-large': ['Too large to draw', 'Its diff is over 5 MB, or the file itself is over 20 MB.'],
};

interface FilePaneProps {
  goal: Goal;
  file: FileStat;
  round: number | null;
  findings: Finding[];
  preferences: Preferences;
  comments: Comments;
}

export function FilePane({ goal, file, round, findings, preferences, comments }: FilePaneProps): ReactNode {
  const { path, from } = file;
  const { ignoreWhitespace, layout } = preferences;
  const diff = useQuery('getFileDiff', { id: goal.id, round: round ?? undefined, ignoreWhitespace, path });
  return (
    <section className="file-pane" aria-label="File">
      <header className="file-head">
        <ChangeIcon change={file.change} />
        {from && <span className="muted truncate">{from} →</span>}
        <FilePath path={path} />
        <Counts files={[file]} />
      </header>
      <Guarded goal={goal} findings={findings} />
      <Loaded query={diff} waiting="Comparing…">
        {(found) =>
          found && /^@@ /m.test(found.patch) ? (
            <Suspense>
              <DrawnDiff file={found} round={round} layout={layout} comments={comments} />
            </Suspense>
          ) : (
            <NotDrawn file={found} />
          )
        }
      </Loaded>
    </section>
  );
}

function NotDrawn({ file }: { file: FileDiff | null }): ReactNode {
  if (!file) return <Empty title="No change" text="This file is as it was again." />;
  const modes = /^old mode (\d+)\nnew mode (\d+)$/m.exec(file.patch);
  const plain = file.from ? `It was renamed from ${file.from}.` : 'It is empty.';
  const [title, text] = file.omitted
    ? NOT_DRAWN[file.omitted]
    : ['No line changed', modes ? `Its mode changed from ${modes[1]} to ${modes[2]}.` : plain];
  return <Empty title={title} text={text} />;
}

function Guarded({ goal, findings }: { goal: Goal; findings: Finding[] }): ReactNode {
  const task = useTask();
  const { id, revision } = goal;
  return (
    <div className="stack pane-notices">
      {findings.map((finding) => (
        <Notice
          key={finding.id}
          tone={finding.accepted ? 'quiet' : 'attention'}
          action={
            !finding.accepted &&
            goal.status !== 'complete' && (
              <Button
                aria-label={`Accept the change to ${finding.path}`}
                busy={task.busy}
                onClick={() =>
                  task.run(() => send('acceptChanges', { id, revision, findings: [finding.id] }))
                }
              >
                Accept
              </Button>
            )
          }
        >
          {finding.detail} {finding.accepted && 'You accepted this.'}
          {isVetoing(finding) && 'The goal cannot complete until this is undone or you accept it.'}
        </Notice>
      ))}
      <Refused failure={task.failure} />
    </div>
  );
}
