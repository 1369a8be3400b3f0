import type { Handlers } from '../../../shared/commands/define';
import type { goalCommands } from '../../../shared/commands/goals';
import { parseInput, Refusal } from '../../../shared/errors';
import { followersOf } from '../../../shared/followers';
import { objectiveSchema, type Goal } from '../../../shared/goal';
import { openFindings } from '../../../shared/review';
import { canAcceptFailures, isResumedWithAll } from '../../goals/record/actions';
import * as commands from '../../goals/commands';
import type { Terms } from '../../goals/record/defaults';
import { busyWith, isAboutToResume, operationOf } from '../../goals/files/operation';
import { edit } from '../../goals/edit';
import { skipProbing } from '../../goals/judging/probes';
import { lastPosition, positionBefore, requireOrder } from '../../goals/queue';
import { andThen, attemptOf, changed, refOf, update, type GoalRecord } from '../../goals/record/record';
import { answered } from '../../goals/turn/requests';
import { reasonOf, revised } from '../../goals/record/transitions';
import type { LoopParts } from '../../loop/look';
import type { Loop } from '../../loop/loop';
import { deliverMessage } from '../../loop/message';
import type { Command, Target } from '../../storage/goal-store';
import { inItsWorktree } from '../in-its-worktree';
import { currentChanges } from '../changes';
import { checkedTerms } from '../terms';
import { untilStopped } from '../until-stopped';

/** Pause and clear answer once the turn has ended, but never hang on a server that is down. */
const STOP_WAIT_MS = 3_000;
/** A command right after a stop waits for the turn to end. After this long a message is kept for the next round. */
const AFTER_STOP_WAIT_MS = 10_000;

export function goalHandlers(parts: LoopParts, loop: Loop): Handlers<typeof goalCommands> {
  const { goals, connections } = parts;

  const stop = async (target: Target, command: Command, options?: { mayHold: boolean }): Promise<Goal> => {
    const stopped = goals.command(target, command, options);
    await untilStopped(parts, stopped.id, STOP_WAIT_MS);
    return goals.find(stopped.id) ?? stopped;
  };
  // A full disk must not keep the person from stopping the agent.
  const pauseGoal = async (target: Target): Promise<Goal> => {
    if (isAboutToResume(goals.at(target))) throw busyWith('resolving');
    return stop(target, (goal, { now }) => commands.pause(goal, 'user', now), { mayHold: true });
  };
  const resuming =
    (terms: Terms = {}, fresh = false): Command =>
    (goal, moment) =>
      andThen(edit(goal, terms, moment.now, parts.settings.get()), (edited) =>
        commands.resume(edited, moment, fresh),
      );
  const resumeWith = (target: Target): Promise<Goal> => goOn(target, resuming());
  /** A session holds one unfinished goal at most. */
  const requireFreeSession = (goal: GoalRecord): void => {
    const { sessionId } = attemptOf(goal);
    const rival = goals
      .unfinishedRecords()
      .find((other) => other.id !== goal.id && attemptOf(other).sessionId === sessionId);
    if (rival)
      throw new Refusal(
        'conflict',
        `Its session has another goal now, ${rival.id}. Finish or delete that first.`,
      );
  };
  /** For a command that resumes or reopens a goal. A new daily budget is saved only if that succeeds. */
  const goOn = async (
    { dailyCostBudget, ...target }: Target & { dailyCostBudget?: number | null },
    command: Command,
  ): Promise<Goal> => {
    const resumed = await inItsWorktree(parts, loop, target, (goal, { now, daily }) => {
      if (goal.state.status === 'complete') requireFreeSession(goal);
      const limit = dailyCostBudget === undefined ? daily.limit : dailyCostBudget;
      return command(goal, { now, daily: { ...daily, limit } });
    });
    if (dailyCostBudget !== undefined) parts.settings.update({ dailyCostBudget });
    return resumed;
  };

  return {
    pauseGoal,
    pauseAll: () =>
      Promise.all(
        goals
          .unfinishedRecords()
          .filter((goal) => isAboutToResume(goal) || goals.view(goal).actions.offered.includes('pause'))
          .map(pauseGoal),
      ),
    async resumeGoal(input) {
      const terms = await checkedTerms(parts, goals.at(input), input.edit ?? {});
      return goOn(input, resuming(terms, input.fresh));
    },
    resumeAll: () => Promise.all(goals.unfinished().filter(isResumedWithAll).map(resumeWith)),
    async editGoal({ id, revision, ...given }) {
      const terms = await checkedTerms(parts, goals.at({ id, revision }), given);
      return goals.command({ id, revision }, (goal, { now }) => edit(goal, terms, now, parts.settings.get()));
    },
    async clearGoal(input) {
      const last = goals.view(goals.at(input));
      const later = goals.unfinished().filter(({ after }) => after === last.id);
      // Those that still wait for it stop, and ask the person. The others have what they waited for.
      const waiting = followersOf(last, later);
      for (const served of later.filter((goal) => !waiting.includes(goal)))
        goals.command(served, (goal) => changed(update(goal, { brief: { after: null } })));
      const clear = async (): Promise<Goal> =>
        goals.command(input, (goal, { now }) => commands.clear(goal, now));
      // A step that writes files is never cut short, and the goal keeps its lease until that has ended.
      await (operationOf(goals.at(input)) ? loop.hold(input.id, clear) : clear());
      await untilStopped(parts, input.id, STOP_WAIT_MS);
      return last;
    },
    async takeOverGoal(input) {
      const goal = goals.at(input);
      if (reasonOf(goal) !== 'other-supervisor')
        throw new Refusal(
          'conflict',
          'No other supervisor has paused this goal, so there is nothing to take over.',
        );
      const { opencode } = await connections.open(goal.connectionId);
      const native = (await opencode.read(refOf(goal), null))?.nativeGoal ?? null;
      const objective =
        input.adoptObjective && native !== null ? parseInput(objectiveSchema, native) : undefined;
      // Stored first, since clearing the other goal destroys the only other copy of its objective.
      const adopted = goals.command(input, (latest, { now }) => edit(latest, { objective }, now));
      if (native !== null) await opencode.clearNativeGoal(refOf(goal));
      return resumeWith(adopted);
    },
    approveRound: (input) => goals.command(input, commands.approve),
    skipProbing: (input) => goals.command(input, skipProbing),
    async acceptChanges(input) {
      const goal = goals.at(input);
      const present = openFindings(await currentChanges(parts, goal));
      // The person may have been shown the last review's findings, or the present ones.
      const reviewed = goal.proving.review && input.findings ? openFindings(goal.proving.review.guard) : [];
      const shown = new Map([...reviewed, ...present].map((finding) => [finding.id, finding]));
      const chosen = [...shown.values()].filter(({ id }) => input.findings?.includes(id) ?? true);
      const withFailures = input.knownFailures === true && canAcceptFailures(goal);
      if (chosen.length === 0 && !withFailures)
        throw new Refusal(
          'not-found',
          input.knownFailures
            ? 'There is no guarded change to accept, and the goal has not stopped on failures that were there before.'
            : 'There is no such guarded change to accept. It may have been undone, or changed again.',
        );
      return goals.command(input, (latest, moment) => commands.accept(latest, chosen, moment, withFailures));
    },
    moveGoal: (input) =>
      goals.command(input, (goal) => {
        const all = goals.unfinishedRecords();
        const position = input.before ? positionBefore(goals.record(input.before), all) : lastPosition(all);
        requireOrder(goal, position, all);
        return commands.move(goal, position);
      }),
    async sendMessage({ text, ...target }) {
      revised(goals.at(target));
      await untilStopped(parts, target.id, AFTER_STOP_WAIT_MS);
      await loop.hold(target.id, () => deliverMessage(parts, target.id, text));
      return goals.get(target.id);
    },
    async answerRequest({ requestId, answer, ...target }) {
      const goal = goals.at(target);
      const { opencode } = await connections.open(goal.connectionId);
      // No look may take the end of the turn for a stop in OpenCode.
      return loop.hold(goal.id, async () => {
        const request = (await opencode.read(refOf(goal), null))?.requests.find(({ id }) => id === requestId);
        if (!request) throw new Refusal('not-found', 'That request has been answered or withdrawn already.');
        const isPermission = request.kind === 'permission';
        if (answer.kind !== 'reject' && answer.kind !== (isPermission ? 'allow' : 'reply'))
          throw new Refusal(
            'invalid',
            isPermission ? 'A permission is allowed or rejected.' : 'A question needs an answer.',
          );
        await opencode.answer(refOf(goal), request, answer);
        return goals.command({ id: goal.id }, (latest, { now }) => answered(latest, request, answer, now), {
          mayHold: true,
        });
      });
    },
    answerDeferred({ deferredId, text, limits, ...target }) {
      const answer: Command = (goal, moment) =>
        commands.answerDeferred(goal, deferredId, text, moment, limits, parts.settings.get());
      return text === null ? goals.command(target, answer) : goOn(target, answer);
    },
    removeInstruction: (input) =>
      goals.command(input, (goal) => commands.removeInstruction(goal, input.instructionId)),
    async finishGoal(input) {
      // A goal reads as paused, and offers this, before its turn has ended.
      await untilStopped(parts, goals.at(input).id, AFTER_STOP_WAIT_MS);
      return goals.command(input, (goal, { now }) => commands.finish(goal, now));
    },
    reopenGoal: ({ feedback, limits, ...target }) =>
      goOn(target, (goal, moment) =>
        commands.reopen(goal, `feedback-${goal.revision}`, feedback, moment, limits, parts.settings.get()),
      ),
    markRead({ ids }) {
      for (const id of ids.filter((each) => goals.summary(each)?.unread))
        goals.command({ id }, (goal) => changed({ ...goal, unread: false }));
      return null;
    },
  };
}
