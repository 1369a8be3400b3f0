import { messageOf } from '../../shared/errors';
import type { Observation } from '../goals/observation';
import { isSummaryStale, otherSupervisor, ownershipOf } from '../goals/ownership';
import { changed, refOf, withLoop } from '../goals/record';
import type { Link } from '../opencode/link';
import type { Pass } from './pass';
import { workspaceOf } from './workspace';

/** Housekeeping in the session. It comes last in a look, so that it never delays a round. False if some is left. */
export async function tidySession(pass: Pass, { opencode }: Link, seen: Observation): Promise<boolean> {
  const { goal } = pass;
  // No review of ours is running now, so every judge is a leftover, unless it is another supervisor's.
  const judges = otherSupervisor(goal, seen)
    ? []
    : seen.session.members.filter(({ role }) => role === 'judges');
  const summary = goal.loop.cleared ? null : ownershipOf(goal, seen.installation);
  await Promise.all([
    // One that still runs is only stopped, so that the next look can count its last step.
    ...judges.map(({ id, busy }) =>
      opencode[busy ? 'abort' : 'discard']({ sessionId: id, directory: goal.directory }),
    ),
    isSummaryStale(goal, seen) ? opencode.writeOwnership(refOf(goal), summary) : Promise.resolve(),
  ]);
  return !judges.some(({ busy }) => busy);
}

/** Ends the loop's business with a goal that is not active. `link` is null where its server is out of reach for good. */
export async function windUp(pass: Pass, link: Link | null): Promise<void> {
  const { goals, prover, log } = pass.parts;
  const { goal } = pass;
  if (!goal.loop.cleared) {
    pass.commit(changed(withLoop(goal, { tidy: true, abortOwedSince: null })));
    return;
  }
  if (link && goal.loop.baseline) {
    await prover
      .releaseBaseline(workspaceOf(goal, link), goal.loop.baseline)
      .catch((error: unknown) =>
        log.warn(`Goal ${goal.id}: its snapshot was not released: ${messageOf(error)}`),
      );
  }
  goals.remove(pass.goal);
}
