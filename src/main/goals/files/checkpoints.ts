import type { Checkpoint } from '../../../shared/checkpoint';
import type { Message, ToolCall } from '../../../shared/session';
import { changed, update, withWarnings, type Change, type GoalRecord } from '../record/record';
import { stop } from '../record/transitions';
import { messagesAfter, type Observation } from '../turn/observation';

/** Who changed the files, and what a failure to see them means. */

export interface Shift {
  by: 'agent' | 'check' | 'person';
  /** What the agent's tools did meanwhile. Null where whatever changed is the agent's. */
  writes: NonNullable<ToolCall['writes']>[] | null;
}

/** For a checkpoint with no transcript at hand. In the person's own folder, nothing then counts as surely the agent's. */
export function blindShift({ files, worktree }: GoalRecord): Shift {
  return { by: files.holder === 'nobody' ? 'person' : files.holder, writes: worktree ? null : [] };
}

/** Who had the files since the last checkpoint: the person if the goal was stopped, the checks if they ran, and after a tool call the agent. */
export function shiftOf(goal: GoalRecord, { session, messages, isTranscriptCut }: Observation): Shift {
  const { turnId } = goal.files;
  const since = session.turn.id === turnId ? [] : messagesAfter(turnId, messages);
  const callsIn = (some: Message[]): ToolCall[] =>
    some.flatMap((one) => (one.kind === 'step' ? one.tools : []));
  const { by } = blindShift(goal);
  if (goal.worktree) return { by: callsIn(since).length > 0 ? 'agent' : by, writes: null };
  // The message of the last checkpoint may have been under way then.
  const last = messages.filter(({ id }) => id === turnId);
  const anywhere = { paths: 'anywhere', from: 0 } as const;
  const unread =
    isTranscriptCut && last.length === 0 && since[0] ? [{ ...anywhere, until: since[0].at }] : [];
  const shells = session.shells.length > 0 ? [{ ...anywhere, until: null }] : [];
  const writes = callsIn([...last, ...since]).flatMap((call) => call.writes ?? []);
  return { by: callsIn(since).length > 0 ? 'agent' : by, writes: [...writes, ...unread, ...shells] };
}

export function withCheckpoints(goal: GoalRecord, added: Checkpoint[]): GoalRecord {
  const { history } = goal.files;
  if (!history || added.length === 0) return goal;
  return update(goal, {
    files: { history: { ...history, checkpoints: [...history.checkpoints, ...added] } },
  });
}

/** Whether the undos after the first `count` checkpoints add up to a change in the goal's work. */
export function isUndoneSince({ files }: GoalRecord, count: number): boolean {
  const undos = files.history?.checkpoints.slice(count).flatMap(({ work }) => work ?? []) ?? [];
  return undos[0]?.before !== undos.at(-1)?.after;
}

export function afterSwitch(goal: GoalRecord, branch: string, now: number): Change {
  if (goal.state.status !== 'active') return changed(goal);
  const note = `The folder was switched to ${branch} while the agent worked.`;
  return stop(goal, { reason: 'stopped', cause: 'switched', note, abort: true }, now);
}

export function withGitWorking(goal: GoalRecord): GoalRecord {
  return withWarnings(update(goal, { files: { failure: null } }), 'git', []);
}

function isGuarded({ brief }: GoalRecord): boolean {
  return brief.checks.length + brief.protect.length > 0;
}

/** A failed guard must not look like a clean one. The first failure stops the goal, and after a resume it is a warning. */
export function afterGitFailure(goal: GoalRecord, why: string, now: number): Change {
  // A stopped goal has nothing to hold back, and is asked once it goes on.
  if (goal.state.status !== 'active') return changed(goal);
  const warning = `The guard cannot see what changes, so files and checks are not guarded and no diff is kept. ${why}`;
  const warned = withWarnings(update(goal, { files: { failure: why } }), 'git', [warning]);
  if (goal.files.failure !== null || !isGuarded(goal)) return changed(warned);
  return stop(warned, { reason: 'needs-input', cause: 'guard-failed', note: why, abort: true }, now);
}
