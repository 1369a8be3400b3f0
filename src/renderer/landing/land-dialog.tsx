import { GitMerge, GitPullRequest } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { LandingPreview } from '../../shared/commands/landing';
import { clip, counted } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { BY_CHOICE, LANDING_STEPS, MAY_HOLD_SECRETS } from '../../shared/landing-words';
import { listPaths } from '../../shared/undo';
import { isWritten, useComments } from '../changes/comments';
import { KeyHint } from '../commands/key-hint';
import { send } from '../state/bridge';
import { showGoal } from '../state/navigation';
import { queryClient } from '../state/queries';
import { showToast } from '../state/toast';
import { useQuery } from '../state/use-query';
import { useSettled } from '../state/use-settled';
import { Button } from '../ui/button';
import { Modal } from '../ui/dialog';
import { CheckField, onSubmitKey, TextField } from '../ui/fields';
import { Loaded } from '../ui/loaded';
import { Loading, Notice, Refused } from '../ui/notice';
import { useAsRead } from './as-read';
import { choicesOf, optionsOf, withTick, type Ticks } from './file-choices';
import { LandFiles } from './land-files';
import { revealedBy, useLandPress } from './land-press';
import { DescriptionField, MessageField, useLandText } from './land-text';
import { canResolve, LandingFailed, ResolveButton, useLandingTask } from './landing-status';

interface Ways {
  pr: boolean;
  base?: string;
  draft?: boolean;
  follow?: boolean;
  keep: boolean;
  keepCommits: boolean;
  checks: boolean;
}

/** The last answer stays on screen while the next is on its way. */
function useLast<Value>(value: Value | undefined): Value | undefined {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return value ?? last;
}

function tellNotLanded({ id, title }: Goal): void {
  showToast({
    text: `“${clip(title, 60)}” did not land`,
    action: { label: 'Show', run: () => showGoal(id) },
  });
}

/** Checks can take minutes, so it can be closed while the landing goes on. The status card then shows the rest. */
export function LandDialog({ goal, onClose }: { goal: Goal; onClose: () => void }): ReactNode {
  const { id, revision, landing } = goal;
  const task = useLandingTask(id);
  const asRead = useAsRead(id);
  const [ways, setWays] = useState<Ways>({ pr: goal.pr, keep: false, keepCommits: false, checks: true });
  const [ticks, setTicks] = useState<Ticks>(new Map());
  const [withKeys, setWithKeys] = useState<string[]>([]);
  const { pr, keepCommits } = ways;
  const typedBase = ways.base?.trim() ?? '';
  const settledBase = useSettled(typedBase);
  const base = (pr && settledBase) || undefined;

  // One preview gives the boxes, and another what the ticked ones come to. With no file named, they are the same.
  const offered = useQuery('previewLanding', { id, pr, base, keepCommits, with: [], without: [] });
  const offer = useLast(offered.data);
  const choices = offer ? choicesOf(offer, ticks) : [];
  const named = optionsOf(choices, pr ? withKeys : []);
  const chosen = useQuery('previewLanding', offered.data ? { id, pr, base, keepCommits, ...named } : null);
  const outcome = offered.data && chosen.data;
  const shown = useLast(outcome);
  const refresh = (): void => void queryClient.invalidateQueries({ queryKey: ['previewLanding'] });

  // The reply can come before the goal's new state does.
  const [hasLanded, setLanded] = useState(false);
  const isOver = hasLanded || !goal.actions.offered.includes('land');
  useEffect(() => {
    if (isOver) onClose();
  }, [isOver, onClose]);
  // The next opening must not show the files of this one.
  useEffect(() => () => queryClient.removeQueries({ queryKey: ['previewLanding'] }), []);
  // A control that is disabled or removed takes the focus with it, and the form's key would reach nothing.
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (!task.busy && !isOver && !form.current?.contains(document.activeElement))
      form.current?.querySelector('textarea')?.focus();
  }, [task.busy, isOver, asRead.news]);

  const failure = task.busy ? null : landing?.failure;
  const keys = (pr && shown?.keys) || [];
  const pushesKeys = keys.every(({ path }) => withKeys.includes(path));
  const isBlocked =
    !outcome || outcome.problem !== null || !pushesKeys || asRead.news !== null || typedBase !== settledBase;
  const resolves = Boolean(failure && canResolve(failure));
  const toDraft = outcome && !outcome.problem ? { id, pr, base, keepCommits, ...named } : null;
  const text = useLandText(id, shown, toDraft, task.busy);
  const isNewPullRequest = pr && goal.pullRequest?.state !== 'open';
  const land = (): void => {
    if (!outcome) return;
    // What is on screen lands, even while a draft is on its way.
    const { message, description } = text;
    const options = {
      ...ways,
      base,
      ...named,
      message: message.isTyped ? message.value : message.value || undefined,
      description: isNewPullRequest ? description.value : undefined,
    };
    task.run(async () => {
      let didLand = false;
      try {
        const now = send('previewLanding', { id, pr, base, keepCommits, ...named });
        if (!(await asRead.holds(outcome, now, pr))) return;
        await send('landGoal', { id, revision, ...options });
        didLand = true;
        text.forget();
      } finally {
        setLanded(didLand);
        refresh();
        // The dialog was hidden, and the person may be reading the next goal.
        if (!didLand && !form.current) tellNotLanded(goal);
      }
    });
  };
  const warnings = useWarnings(id, shown);
  const revealed = shown
    ? revealedBy(goal, asRead.wasReviewed, { preview: shown, pr, choices, warnings })
    : [];
  const unanswered = offered.failure ?? chosen.failure;
  const isLoading = (!outcome && !unanswered) || typedBase !== settledBase;
  const pressed = useLandPress({ revealed, isLoading, isBlocked }, land);
  const press = (): void => {
    if (!task.busy) pressed.press();
  };
  const pushLabel = isNewPullRequest ? 'Open pull request' : 'Push to pull request';
  const title = goal.status === 'complete' ? 'Land this goal' : 'Land unfinished work?';
  return (
    <Modal label={title} className="dialog dialog-wide" closedBy="closerequest" onClose={onClose}>
      <form
        ref={form}
        // A key that is held down would outlast a refusal.
        onKeyDown={(event) => onSubmitKey(() => event.repeat || press())(event)}
        onChange={pressed.withdraw}
        onSubmit={(event) => {
          event.preventDefault();
          press();
        }}
      >
        <h2>{title}</h2>
        <div className="dialog-body">
          {failure && <LandingFailed failure={failure} />}
          <Loaded query={{ data: shown, failure: unanswered, refresh }} waiting="Asking git…">
            {(preview) => (
              <>
                {preview.problem && (
                  <Notice tone="failed" action={<Button onClick={refresh}>Look again</Button>}>
                    {preview.problem}
                  </Notice>
                )}
                {offer && (!preview.problem || choices.length > 0 || pr) && (
                  <fieldset className="land-fields" disabled={task.busy}>
                    <p className="muted">{describePlan(goal, preview, ways)}</p>
                    <Warnings warnings={warnings} />
                    <MessageField text={text} />
                    <LandFiles
                      choices={choices}
                      outcome={outcome}
                      already={offer.committed}
                      onTick={(path, isTicked) => setTicks(withTick(offer, ticks, path, isTicked))}
                    />
                    <WayFields
                      goal={goal}
                      preview={preview}
                      ways={ways}
                      onChange={(more) => setWays({ ...ways, ...more })}
                    >
                      {isNewPullRequest && (
                        <DescriptionField text={text} replacesClosed={goal.pullRequest?.state === 'closed'} />
                      )}
                    </WayFields>
                  </fieldset>
                )}
              </>
            )}
          </Loaded>
        </div>
        <div className="dialog-foot">
          {keys.length > 0 && !task.busy && (
            <CheckField
              label={`Push what looks like a key in ${listPaths(
                keys.map(({ path, line }) => `${path}:${line}`),
                3,
              )}`}
              hint="A push cannot be taken back. Untick the file to leave it out."
              value={pushesKeys}
              onChange={(pushes) => setWithKeys(pushes ? keys.map(({ path }) => path) : [])}
            />
          )}
          {asRead.news && (
            <Notice
              tone="failed"
              action={
                <Button
                  onClick={() => {
                    asRead.accept();
                    pressed.withdraw();
                  }}
                >
                  Go on anyway
                </Button>
              }
            >
              {asRead.news}
            </Notice>
          )}
          {pressed.refusal && <Notice tone="failed">{pressed.refusal}</Notice>}
          {!(failure && task.failure?.message.startsWith(failure.why)) && <Refused failure={task.failure} />}
          <div className="row end">
            <div className="grow">
              {pressed.isWaiting && <Loading>Lands if git finds nothing new…</Loading>}
              {task.busy && (
                <Loading>{LANDING_STEPS[landing && !landing.failure ? landing.step : 'commit']}…</Loading>
              )}
            </div>
            <Button onClick={onClose}>{task.busy ? 'Hide' : 'Cancel'}</Button>
            <Button
              type="submit"
              look={resolves ? 'plain' : 'primary'}
              icon={pr ? GitPullRequest : GitMerge}
              busy={task.busy || pressed.isFresh}
              disabled={isBlocked}
            >
              {pr ? pushLabel : shown?.into ? `Land on ${shown.into}` : 'Land'}
              <KeyHint chord="Mod+Enter" isSilent />
            </Button>
            {resolves && <ResolveButton goal={goal} look="primary" />}
          </div>
        </div>
      </form>
    </Modal>
  );
}

function describePlan({ worktree, checks }: Goal, { into, pullRequest }: LandingPreview, ways: Ways): string {
  const pushed = ways.pr && 'branch' in pullRequest && pullRequest;
  const steps = [
    worktree && checks.length > 0 && ways.checks && `checks the work together with ${into}`,
    ways.keepCommits
      ? "keeps the agent's commits, adds what they lack"
      : 'makes one commit with your name and hooks',
    pushed
      ? `pushes to ${pushed.remote} for a pull request${into ? ` into ${into}` : ''}`
      : worktree && `moves ${into} to it`,
    worktree && !ways.keep && 'removes the worktree',
  ].filter(Boolean);
  const listed = new Intl.ListFormat('en').format(steps.map(String));
  return `Goalkeeper ${listed}. ${pushed ? 'Your own branch does not move.' : 'What is not ticked stays out.'}`;
}

function useWarnings(id: string, preview: LandingPreview | undefined): string[] {
  const unsent = useComments(id).all.filter(isWritten).length;
  return [
    // The boxes say these.
    ...(preview?.warnings ?? []).filter(
      (text) => !text.includes(BY_CHOICE) && !text.includes(MAY_HOLD_SECRETS),
    ),
    ...(unsent > 0 ? [`You wrote ${counted(unsent, 'comment')} that the agent has not been sent.`] : []),
  ];
}

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  return (
    warnings.length > 0 && (
      <Notice tone="attention">
        {warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
      </Notice>
    )
  );
}

function WayFields(props: {
  goal: Goal;
  preview: LandingPreview;
  ways: Ways;
  onChange: (more: Partial<Ways>) => void;
  /** What a pull request needs decided. */
  children: ReactNode;
}): ReactNode {
  const { goal, preview, ways, onChange, children } = props;
  const { pullRequest } = preview;
  return (
    <>
      <fieldset className="land-fields" disabled={'problem' in pullRequest && !ways.pr}>
        <CheckField
          label="Open a pull request"
          hint={
            'problem' in pullRequest ? pullRequest.problem : `From ${pullRequest.branch}, through your gh.`
          }
          value={ways.pr}
          onChange={(pr) => onChange({ pr, base: undefined, draft: undefined, follow: undefined })}
        />
      </fieldset>
      {ways.pr && (
        <>
          <TextField
            label="Base branch"
            placeholder={goal.pullRequest?.base ?? goal.base ?? 'The one that the goal began on'}
            value={ways.base ?? ''}
            onChange={(base) => onChange({ base })}
          />
          <CheckField
            label="As a draft"
            value={ways.draft ?? goal.pr}
            onChange={(draft) => onChange({ draft })}
          />
          <CheckField
            label="Follow it"
            hint="Goalkeeper fixes failing CI, conflicts and review comments, and pushes the fixes."
            value={ways.follow ?? goal.pr}
            onChange={(follow) => onChange({ follow })}
          />
        </>
      )}
      {children}
      {goal.worktree && (
        <>
          <CheckField
            label="Keep the agent's commits"
            hint={ways.keepCommits ? 'They also hold what was undone since, or is not ticked.' : undefined}
            value={ways.keepCommits}
            onChange={(keepCommits) => onChange({ keepCommits })}
          />
          <CheckField label="Keep the worktree" value={ways.keep} onChange={(keep) => onChange({ keep })} />
        </>
      )}
      {(goal.landing?.failure?.kind === 'check' || !ways.checks) && (
        <CheckField
          label="Land without running the checks"
          value={!ways.checks}
          onChange={(skip) => onChange({ checks: !skip })}
        />
      )}
    </>
  );
}
