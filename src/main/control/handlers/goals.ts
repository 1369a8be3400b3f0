import type { Handlers } from '../../../shared/commands/define';
import type { goalCommands, GoalEdit } from '../../../shared/commands/goals';
import { parseInput, Refusal } from '../../../shared/errors';
import { objectiveSchema, type Goal } from '../../../shared/goal';
import { accept, approve, clear, edit, move, pause, requireRevision, resume } from '../../goals/commands';
import { spentBudget } from '../../goals/ledger';
import { lastPosition, positionBefore, requireNoCircle } from '../../goals/queue';
import { andThen, changed, publicGoal, refOf, type Change, type GoalRecord } from '../../goals/record';
import type { Loop } from '../../loop/loop';
import { deliverMessage } from '../../loop/message';
import { dailyBudget, type LoopParts } from '../../loop/pass';
import { workspaceOf } from '../../loop/workspace';

/** Pause and clear answer once the turn has ended, but never hang on a server that is down. */
const ABORT_WAIT_MS = 3_000;

interface Target {
  id: string;
  revision: number;
}

export function goalHandlers(parts: LoopParts, loop: Loop): Handlers<typeof goalCommands> {
  const { goals, clock, connections, prover } = parts;

  const current = ({ id, revision }: Target): GoalRecord => {
    const goal = goals.get(id);
    requireRevision(goal, revision);
    return goal;
  };
  const apply = (target: Target, command: (goal: GoalRecord) => Change): Goal => {
    const goal = goals.commit(command(current(target)));
    if (goal.revision !== target.revision) loop.interrupt(goal.id);
    return publicGoal(goal);
  };
  const stop = async (target: Target, command: (goal: GoalRecord) => Change): Promise<Goal> => {
    const stopped = apply(target, command);
    await untilAborted(parts, stopped.id);
    const latest = goals.peek(stopped.id);
    return latest ? publicGoal(latest) : stopped;
  };
  const pauseGoal = (target: Target): Promise<Goal> =>
    stop(target, (goal) => pause(goal, 'user', clock.now()));
  const resumeWith = (target: Target, given: GoalEdit = {}): Goal =>
    apply(target, (goal) =>
      andThen(edit(goal, given), (edited) => resume(edited, dailyBudget(parts, edited), clock.now())),
    );

  return {
    pauseGoal,
    pauseAll: () =>
      Promise.all(
        goals
          .unfinished()
          .filter(({ status }) => status === 'active')
          .map(pauseGoal),
      ),
    resumeGoal: async (input) =>
      resumeWith(input, await checkedEdit(parts, current(input), input.edit ?? {})),
    resumeAll: () =>
      goals
        .unfinished()
        .filter((goal) => goal.reason === 'user' || goal.reason === 'restart')
        .filter((goal) => !spentBudget(goal, dailyBudget(parts, goal), clock.now()))
        .map((goal) => resumeWith(goal)),
    async editGoal(input) {
      const given = await checkedEdit(parts, current(input), input);
      return apply(input, (goal) => edit(goal, given));
    },
    async clearGoal(input) {
      const last = current(input);
      if (last.status === 'complete') {
        for (const follower of goals.unfinished().filter(({ after }) => after === last.id))
          goals.commit(changed({ ...follower, after: null }));
      }
      await stop(input, (goal) => clear(goal, clock.now()));
      return publicGoal(last);
    },
    async takeOverGoal(input) {
      const goal = current(input);
      if (goal.reason !== 'other-supervisor')
        throw new Refusal('conflict', 'This goal has not stood down for another supervisor.');
      const { opencode } = await connections.open(goal.connectionId);
      const native = (await opencode.read(refOf(goal), null))?.nativeGoal ?? null;
      const objective =
        input.adoptObjective && native !== null ? parseInput(objectiveSchema, native) : undefined;
      // Stored first, since clearing the other goal destroys the only other copy of its objective.
      const adopted = apply(input, (latest) => edit(latest, { objective }));
      if (native !== null) await opencode.clearNativeGoal(refOf(goal));
      return resumeWith(adopted);
    },
    approveRound: (input) => apply(input, approve),
    async acceptChanges(input) {
      const goal = current(input);
      const link = await connections.open(goal.connectionId);
      const { baseline } = goal.loop;
      const guard =
        baseline && (await prover.inspect(workspaceOf(goal, link), baseline, new AbortController().signal));
      const open = (guard?.findings ?? []).filter(
        ({ id, accepted }) => !accepted && (input.findings?.includes(id) ?? true),
      );
      if (open.length === 0)
        throw new Refusal(
          'not-found',
          'There is no such guarded change to accept. It may have been undone, or changed again.',
        );
      return apply(input, (latest) => accept(latest, open));
    },
    moveGoal(input) {
      const all = goals.unfinished();
      return apply(input, (goal) =>
        move(goal, input.before ? positionBefore(goals.get(input.before), all) : lastPosition(all)),
      );
    },
    async sendMessage({ id, text }) {
      if (goals.get(id).status === 'complete')
        throw new Refusal(
          'conflict',
          'This goal is complete. Open its session in OpenCode to go on talking.',
        );
      await loop.hold(id, () => deliverMessage(parts, goals.get(id), text));
      return publicGoal(goals.get(id));
    },
    async answerRequest({ id, requestId, answer }) {
      const goal = goals.get(id);
      const { opencode } = await connections.open(goal.connectionId);
      const request = (await opencode.read(refOf(goal), null))?.requests.find(
        (pending) => pending.id === requestId,
      );
      if (!request) throw new Refusal('not-found', 'That request has been answered or withdrawn already.');
      if (answer.kind !== 'reject' && answer.kind !== (request.kind === 'permission' ? 'allow' : 'reply'))
        throw new Refusal(
          'invalid',
          request.kind === 'permission'
            ? 'A permission is allowed or rejected.'
            : 'A question needs an answer.',
        );
      await opencode.answer(refOf(goal), request, answer);
      loop.interrupt(id);
      return publicGoal(goals.commit(changed({ ...goals.get(id), unread: false })));
    },
    markRead({ ids }) {
      for (const id of ids.filter((each) => goals.summary(each)?.unread))
        goals.commit(changed({ ...goals.get(id), unread: false }));
      return null;
    },
  };
}

async function checkedEdit(
  { goals, connections, prover }: LoopParts,
  goal: GoalRecord,
  given: GoalEdit,
): Promise<GoalEdit> {
  if (given.auditor && given.auditor !== 'off' && given.auditor !== goal.auditor) {
    const { opencode } = await connections.open(goal.connectionId);
    prover.chooseAuditor(await opencode.catalog(goal.directory), given.auditor, goal.model);
  }
  if (given.after && given.after !== goal.after)
    requireNoCircle(goal.id, goals.get(given.after).id, goals.unfinished());
  return given;
}

function untilAborted({ goals, clock }: LoopParts, id: string): Promise<void> {
  const isOwed = (): boolean => (goals.peek(id)?.loop.abortOwedSince ?? null) !== null;
  if (!isOwed()) return Promise.resolve();
  return new Promise((resolve) => {
    const done = (): void => {
      cancel();
      unsubscribe();
      resolve();
    };
    const cancel = clock.after(ABORT_WAIT_MS, done);
    const unsubscribe = goals.changed.on(() => isOwed() || done());
  });
}
