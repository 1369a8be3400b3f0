import { GitMerge, GitPullRequest } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { LandingPreview } from '../../shared/commands/landing';
import { counted } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { LANDING_STEPS } from '../../shared/landing-words';
import { send } from '../state/bridge';
import { queryClient } from '../state/queries';
import { useQuery } from '../state/use-query';
import { Button } from '../ui/button';
import { Modal } from '../ui/dialog';
import { CheckField, onSubmitKey, TextArea } from '../ui/fields';
import { Loaded } from '../ui/loaded';
import { Loading, Notice, Refused } from '../ui/notice';
import { canResolve, LandingFailed, ResolveButton, useLandingTask } from './landing-status';

const MARKS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };

interface Choices {
  /** Null until the person edits the proposal. */
  message: string | null;
  pr: boolean;
  keep: boolean;
  withMyEdits: boolean;
  checks: boolean;
}

/** Checks can take minutes, so it can be closed while the landing goes on. The status card then shows the rest. */
export function LandDialog({ goal, onClose }: { goal: Goal; onClose: () => void }): ReactNode {
  const { id, revision, landing } = goal;
  const query = useQuery('previewLanding', { id });
  const task = useLandingTask(id);
  const [choices, setChoices] = useState<Choices>({
    message: null,
    pr: false,
    keep: false,
    withMyEdits: false,
    checks: true,
  });
  const isOver = !goal.actions.offered.includes('land');
  useEffect(() => {
    if (isOver) onClose();
  }, [isOver, onClose]);
  // The next opening must not show, or send, the message of this one.
  useEffect(() => () => queryClient.removeQueries({ queryKey: ['previewLanding'] }), []);

  const preview = query.data;
  const failure = task.busy ? null : landing?.failure;
  const isBlocked =
    !preview || preview.problem !== null || (preview.mixed.length > 0 && !choices.withMyEdits);
  const resolves = Boolean(failure && canResolve(failure));
  const land = (): void => {
    const message = choices.message ?? (preview?.message || undefined);
    if (!isBlocked)
      task.run(() => send('landGoal', { id, revision, ...choices, message }).finally(query.refresh));
  };
  const title = goal.status === 'complete' ? 'Land this goal' : 'Land unfinished work?';
  return (
    <Modal label={title} className="dialog dialog-wide" closedBy="closerequest" onClose={onClose}>
      <form
        onKeyDown={onSubmitKey(land)}
        onSubmit={(event) => {
          event.preventDefault();
          land();
        }}
      >
        <h2>{title}</h2>
        <div className="dialog-body">
          {failure && <LandingFailed failure={failure} />}
          <Loaded query={query} waiting="Asking git…">
            {(found) =>
              found.problem ? (
                <Notice tone="failed" action={<Button onClick={query.refresh}>Look again</Button>}>
                  {found.problem}
                </Notice>
              ) : (
                <fieldset className="land-fields" disabled={task.busy}>
                  <Fields
                    goal={goal}
                    preview={found}
                    choices={choices}
                    onChange={(more) => setChoices({ ...choices, ...more })}
                  />
                </fieldset>
              )
            }
          </Loaded>
        </div>
        <div className="dialog-foot">
          {!(failure && task.failure?.message.startsWith(failure.why)) && <Refused failure={task.failure} />}
          <div className="row end">
            <div className="grow">
              {task.busy && (
                <Loading>{LANDING_STEPS[landing && !landing.failure ? landing.step : 'commit']}…</Loading>
              )}
            </div>
            <Button onClick={onClose}>{task.busy ? 'Hide' : 'Cancel'}</Button>
            <Button
              type="submit"
              look={resolves ? 'plain' : 'primary'}
              icon={choices.pr ? GitPullRequest : GitMerge}
              busy={task.busy}
              disabled={isBlocked}
            >
              {choices.pr ? 'Open pull request' : preview?.into ? `Land on ${preview.into}` : 'Land'}
            </Button>
            {resolves && <ResolveButton goal={goal} look="primary" />}
          </div>
        </div>
      </form>
    </Modal>
  );
}

function describePlan(
  { worktree, checks }: Goal,
  { into, pullRequest }: LandingPreview,
  choices: Choices,
): string {
  const checked = worktree && checks.length > 0 && choices.checks;
  const pushed = choices.pr && 'branch' in pullRequest && pullRequest;
  const steps = [
    !worktree && pushed && pushed.branch !== into && `switches to the new branch ${pushed.branch}`,
    'commits with your name and hooks',
    checked && `checks the work together with ${into}`,
    pushed ? `pushes to ${pushed.remote}` : worktree && `merges it`,
    worktree && !choices.keep && 'removes the worktree',
  ].filter(Boolean);
  const listed = new Intl.ListFormat('en').format(steps.map(String));
  return `Goalkeeper ${listed}. Your own uncommitted work stays as it is.`;
}

function Fields(props: {
  goal: Goal;
  preview: LandingPreview;
  choices: Choices;
  onChange: (more: Partial<Choices>) => void;
}): ReactNode {
  const { goal, preview, choices, onChange } = props;
  const { pullRequest, mixed, warnings } = preview;
  return (
    <>
      <p className="muted">{describePlan(goal, preview, choices)}</p>
      {warnings.length > 0 && (
        <Notice tone="attention">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      {mixed.length > 0 && (
        <CheckField
          label={`Include my own edits to ${mixed.length === 1 ? mixed[0] : counted(mixed.length, 'file')}`}
          hint="Each file is committed whole. To keep your edits separate, commit them first."
          value={choices.withMyEdits}
          onChange={(withMyEdits) => onChange({ withMyEdits })}
        />
      )}
      <TextArea
        label="Commit message"
        className="code land-message"
        autoFocus
        value={choices.message ?? preview.message}
        onChange={(message) => onChange({ message })}
      />
      <Files preview={preview} />
      <fieldset className="land-fields" disabled={'problem' in pullRequest}>
        <CheckField
          label="Open a pull request"
          hint={
            'problem' in pullRequest ? pullRequest.problem : `From ${pullRequest.branch}, through your gh.`
          }
          value={choices.pr}
          onChange={(pr) => onChange({ pr })}
        />
      </fieldset>
      {goal.worktree && (
        <CheckField label="Keep the worktree" value={choices.keep} onChange={(keep) => onChange({ keep })} />
      )}
      {(goal.landing?.failure?.kind === 'check' || !choices.checks) && (
        <CheckField
          label="Land without running the checks"
          value={!choices.checks}
          onChange={(skip) => onChange({ checks: !skip })}
        />
      )}
    </>
  );
}

function Files({ preview: { files, fileCount, commits, mixed } }: { preview: LandingPreview }): ReactNode {
  const earlier = commits > 0 ? `, after ${counted(commits, 'commit')} in the worktree` : '';
  return (
    <div className="field">
      <p className="small strong">
        {fileCount > 0 ? `${counted(fileCount, 'file')} to commit` : 'Nothing more to commit'}
        <span className="muted land-earlier">{earlier}</span>
      </p>
      {fileCount > 0 && (
        <ul className="card land-files" aria-label="Files to commit" tabIndex={0}>
          {files.map(({ path, change }) => (
            <li key={path}>
              <abbr title={change} data-change={change}>
                {MARKS[change]}
              </abbr>
              <span className="grow truncate" title={path}>
                {path}
              </span>
              {mixed.includes(path) && (
                <span className="toned fixed" data-tone="attention">
                  holds your edits too
                </span>
              )}
            </li>
          ))}
          {fileCount > files.length && <li className="muted">and {fileCount - files.length} more</li>}
        </ul>
      )}
    </div>
  );
}
