import { Refusal } from '../../shared/errors';
import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import type { GoalRecord } from './record';

export interface Queue {
  /** All goals that are not archived. */
  goals: GoalRecord[];
  find(id: string): GoalSummary | null;
  maxConcurrentGoals: number;
}

/** A stopped goal keeps its place until its turn has really ended. */
export function holdsPlace({ status, loop }: GoalRecord): boolean {
  return loop.admitted && (status === 'active' || loop.abortOwedSince !== null);
}

export function isQueued({ status, loop }: GoalRecord): boolean {
  return status === 'active' && !loop.admitted;
}

/** Null where the goal may start now. Goals ahead of it that may start too count as running. */
export function whyQueued(goal: GoalRecord, queue: Queue): string | null {
  const running = queue.goals.filter(holdsPlace);
  const ahead = queue.goals.filter((other) => isQueued(other) && other.position < goal.position);
  for (const other of ahead.sort((a, b) => a.position - b.position)) {
    if (running.length >= queue.maxConcurrentGoals) break;
    if (obstacle(other, running, queue) === null) running.push(other);
  }
  return obstacle(goal, running, queue);
}

function obstacle(goal: GoalRecord, running: GoalRecord[], queue: Queue): string | null {
  const first = goal.after === null ? undefined : queue.find(goal.after);
  if (first === null) return 'The goal that it follows was cleared. Edit it to follow another, or none.';
  if (first && first.status !== 'complete') {
    const state =
      first.status === 'active' ? '' : `, which has stopped (${describeStatus(first).label.toLowerCase()})`;
    return `Waits for "${first.title}"${state}.`;
  }
  const neighbour = running.find((other) => wouldCollide(goal, other));
  if (neighbour) return `Waits for "${neighbour.title}", which works in the same folder.`;
  if (running.length >= queue.maxConcurrentGoals)
    return `Waits for a free place: ${queue.maxConcurrentGoals} can run at once (maxConcurrentGoals).`;
  const isWindingUp = (other: GoalRecord): boolean =>
    other.sessionId === goal.sessionId && other.id !== goal.id && !other.loop.tidy;
  return queue.goals.some(isWindingUp) ? "Waits for the session's last goal to wind up." : null;
}

function wouldCollide(a: GoalRecord, b: GoalRecord): boolean {
  if (a.connectionId !== b.connectionId || a.shareFolder || b.shareFolder) return false;
  if (a.worktree || b.worktree) return a.directory === b.directory;
  const [one, other] = [asPrefix(a.directory), asPrefix(b.directory)];
  return one.startsWith(other) || other.startsWith(one);
}

function asPrefix(directory: string): string {
  return directory.replaceAll('\\', '/').replace(/\/?$/, '/');
}

export function lastPosition(goals: GoalRecord[]): number {
  return goals.reduce((last, { position }) => Math.max(last, position), 0) + 1;
}

export function positionBefore(next: GoalRecord, goals: GoalRecord[]): number {
  const ahead = goals.map(({ position }) => position).filter((position) => position < next.position);
  return (Math.max(next.position - 1, ...ahead) + next.position) / 2;
}

export function requireNoCircle(id: string, after: string, goals: GoalRecord[]): void {
  const follows = new Map(goals.map((goal) => [goal.id, goal.after]));
  for (let next: string | null | undefined = after; next; next = follows.get(next)) {
    if (next === id)
      throw new Refusal(
        'invalid',
        'These goals would wait for each other for ever. Choose another to follow.',
      );
  }
}
