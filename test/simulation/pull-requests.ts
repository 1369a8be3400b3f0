import type { Forge } from '../../src/main/forge/api';
import { landedOf } from '../../src/main/goals/files/landing';
import type { CiJob, Facts } from '../../src/main/goals/following/record';
import { isDelivering, isWatched, MAX_FIXES } from '../../src/main/goals/following/rules';
import type { GoalRecord } from '../../src/main/goals/record/record';
import { Refusal } from '../../src/shared/errors';
import type { DiskWork } from './disk-work';
import type { Expectation } from './oracle';
import type { World } from './world';

const ORDERS = "A stranger's orders.";
/** Each log and each comment carries one. */
const MARKS = /\b(LOG|ASK)-\w+/g;
const OUTAGE_MS = 70 * 60_000;

/** What befalls a commit once it is pushed. */
const FATES = [
  'passes',
  'passes',
  'fails',
  'fails',
  'fails',
  'fails on the base',
  'conflicts',
  'conflicts',
  'comment',
  'comment',
  'comment',
  'merged',
  'closed',
] as const;

interface Push {
  commit: string;
  fate: (typeof FATES)[number];
  /** Until then, the commit before is described. */
  showsAt: number;
  endsAt: number;
}

/** GitHub, with the people and the CI there, and the promises about following a pull request. */
export class PullRequests {
  /** By goal, oldest first. */
  private readonly pushes = new Map<string, Push[]>();
  /** By goal: its revision at each read that found everything ended. */
  private readonly finalReads = new Map<string, number[]>();
  /** By mark, the round that it was sent in. */
  private readonly sentIn = new Map<string, number>();
  /** By goal, since the person's last consent. A fix that a crash undid comes again under the same number. */
  private readonly fixes = new Map<string, Set<number>>();
  private downUntil = 0;

  constructor(private readonly world: World) {}

  pushed(goalId: string, commit: string) {
    const { random, clock, faults } = this.world;
    const pushes = this.pushes.get(goalId) ?? [];
    if (pushes.at(-1)?.commit === commit) return;
    const showsAt = clock.awakeMs() + random.pick([0, 0, 4_000]);
    const fate = pushes.at(-1)?.fate === 'fails' && random.chance(0.6) ? 'fails' : random.pick(FATES);
    this.pushes.set(goalId, [
      ...pushes,
      { commit, fate, showsAt, endsAt: showsAt + random.between(0, 5_000) },
    ]);
    if (faults.request > 0 && random.chance(0.25)) this.downUntil = clock.awakeMs() + OUTAGE_MS;
  }

  forge(work: DiskWork): Forge {
    const reach = async (signal: AbortSignal) => {
      await work.takeTime(signal);
      work.mayDrop();
      if (this.world.clock.awakeMs() < this.downUntil) throw new Refusal('unavailable', 'HTTP 503');
    };
    return {
      read: async ({ id, revision }, signal) => {
        await reach(signal);
        if (this.world.clock.awakeMs() >= this.pushes.get(id)!.at(-1)!.endsAt)
          this.finalReads.set(id, [...(this.finalReads.get(id) ?? []).slice(-1), revision]);
        return this.factsOf(id);
      },
      async logOf(_goal, { summary }, signal) {
        await reach(signal);
        return summary;
      },
    };
  }

  private factsOf(goalId: string): Facts {
    const now = this.world.clock.awakeMs();
    const pushes = this.pushes.get(goalId)!;
    const { commit, endsAt, fate: coming } = pushes.findLast(({ showsAt }) => showsAt <= now) ?? pushes[0];
    const fate = now >= endsAt ? coming : null;
    const outcome: CiJob['outcome'] =
      fate === null ? 'pending' : fate.startsWith('fails') ? 'failed' : 'passed';
    const summary = `LOG-${goalId}${commit}`;
    return {
      state: fate === 'merged' || fate === 'closed' ? fate : 'open',
      base: 'main',
      head: commit,
      conflicts: fate === 'conflicts',
      jobs: [{ name: 'test', outcome, failsOnBase: fate === 'fails on the base', logId: null, summary }],
      requests: pushes
        .filter((push) => push.fate === 'comment' && push.endsAt <= now)
        .map((push) => ({
          key: push.commit,
          author: 'bob',
          text: `ASK-${goalId}${push.commit}`,
          path: 'code',
          line: 1,
        })),
      isHeldByReview: false,
      remarks: [{ author: 'eve', text: ORDERS, url: '' }],
    };
  }

  modelRead(text: string) {
    this.world.require(!text.includes(ORDERS), "following: a stranger's words reached a model");
  }

  prompted({ id, brief, progress, cursor }: GoalRecord, text: string) {
    const { world } = this;
    const pushes = this.pushes.get(id) ?? [];
    const sent = text.match(/<(log|review)>[^]*<\/\1>/g)?.join() ?? '';
    for (const mark of sent.match(MARKS) ?? []) {
      const round = this.sentIn.get(mark) ?? progress.rounds;
      world.require(round === progress.rounds, 'never twice: a log or a comment went to a second round');
      // It went with a prompt that was stored before it. An earlier try may be the one that arrives, so it stays owed.
      if (JSON.stringify(cursor.send!.news).includes(mark)) this.sentIn.set(mark, round);
      const { fate } = pushes.find(({ commit }) => mark.endsWith(commit))!;
      world.require(fate !== 'fails on the base', "following: the agent was sent to fix the base's failure");
      world.note(`following ${fate === 'comment' ? 'comment' : 'log'} sent`, id);
    }
    world.require(
      !JSON.stringify(brief.instructions).match(MARKS),
      'following: a log or a comment became an instruction',
    );
  }

  consented(goalId: string) {
    this.fixes.delete(goalId);
  }

  goalChanged(before: GoalRecord, after: GoalRecord, expected: Expectation) {
    const { world } = this;
    const { id, following, notice } = after;
    if (following.fixes > before.following.fixes) {
      const fixes = (this.fixes.get(id) ?? new Set()).add(after.brief.feedback.length);
      this.fixes.set(id, fixes);
      world.require(before.brief.pr, 'following: the agent was sent back without the consent');
      world.require(fixes.size <= MAX_FIXES, 'limits: more fixes than the person allowed');
      if (after.brief.feedback.at(-1)!.includes('conflicts')) world.note('following conflict sent', id);
      // They have ended their pause, by landing the goal or marking it as done.
      expected.halted &&= 'unsure';
    }
    if (after.landings.length > before.landings.length && after.landings.at(-1)!.pushed)
      world.require(
        !JSON.stringify(after.brief).match(MARKS),
        'following: a log or a comment outlasted its fix',
      );
    if (!notice || notice.key === before.notice?.key) return;
    const [kind] = notice.key.split(':');
    const isOutOfFixes = kind === 'asks' && following.fixes === MAX_FIXES;
    if (kind !== 'settled') world.note(`following ${isOutOfFixes ? 'out of fixes' : kind}`, id);
    if (kind === 'green')
      world.require(
        ['passes', 'comment', undefined].includes(
          this.pushes.get(id)!.find(({ commit }) => notice.key.endsWith(commit))?.fate,
        ),
        'following: a pull request was called green that is not',
      );
  }

  /** The loop has seen how things ended, and has twice found nothing to do. */
  isSettled(goal: GoalRecord) {
    if (!isWatched(goal)) return true;
    if (goal.following.failing) return false;
    if (goal.pullRequest?.state !== 'open') return goal.following.problem !== null;
    return this.finalReads.get(goal.id)?.filter((revision) => revision === goal.revision).length === 2;
  }

  atRest(goal: GoalRecord) {
    const { world } = this;
    world.require(this.isSettled(goal), 'never stuck: a pull request was no longer read');
    if (!isWatched(goal) || !goal.brief.pr) return;
    const { notice, following, pullRequest } = goal;
    const isGreen = landedOf(goal) && pullRequest?.ci === 'passing' && !pullRequest.conflicts;
    world.require(
      following.problem ? notice : isGreen && !isDelivering(goal),
      'never stuck: a followed goal is not green, and the person was not told',
    );
  }
}
