import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { clip } from '../../shared/format';
import type { Repository } from '../../shared/pull-request';
import type { Files } from '../files/api';
import { checkoutOf } from '../goals/files/lease';
import type { GoalRecord } from '../goals/record/record';
import { withKeyRules } from '../system/key-rules';
import type { Redact } from '../system/redact';
import type { Forge } from './api';
import { readJobs, readLog } from './ci';
import { Gh } from './gh';
import { partsOfAddress } from './pull-requests';
import { authorSchema } from './repository';
import { readReviews } from './reviews';

const LOG_CHARS = 50_000;
const REMARK_CHARS = 500;

const pullSchema = z.object({
  state: z.enum(['open', 'closed']),
  merged: z.boolean(),
  /** Null while GitHub works it out. */
  mergeable: z.boolean().nullable(),
  user: authorSchema,
  comments: z.number(),
  review_comments: z.number(),
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
});

export function createForge(files: Pick<Files, 'accessTo'>, redact: Redact): Forge {
  async function reach(
    goal: GoalRecord,
    signal: AbortSignal,
  ): Promise<{ gh: Gh; repository: Repository; number: string }> {
    const { repository, number } = partsOfAddress(goal.pullRequest?.url ?? '');
    const place = { machine: await files.accessTo(goal), cwd: checkoutOf(goal), signal };
    return { gh: new Gh(place, repository.host), repository, number };
  }

  return {
    async read(goal, signal) {
      const { gh, repository, number } = await reach(goal, signal);
      const pull = await gh.get(`repos/${repository.name}/pulls/${number}`, pullSchema);
      const [head, base] = [pull.head.sha, pull.base.ref];
      const jobs = await readJobs(gh, repository, head, pull.state === 'open' ? base : null);
      const reviews = await readReviews(gh, repository, {
        number,
        person: pull.user?.login,
        hasTalk: pull.comments > 0,
        hasLineComments: pull.review_comments > 0,
      });
      const hadConflicts = head === goal.following.head && goal.pullRequest?.conflicts === true;
      return {
        state: pull.merged ? 'merged' : pull.state,
        conflicts: pull.state === 'open' && !(pull.mergeable ?? !hadConflicts),
        head,
        base,
        jobs,
        ...reviews,
        remarks: reviews.remarks.map((remark) => ({
          ...remark,
          text: clip(redact(remark.text), REMARK_CHARS),
        })),
      };
    },
    async logOf(goal, job, signal) {
      const { gh, repository } = await reach(goal, signal);
      const log = stripVTControlCharacters(await readLog(gh, repository, job));
      return (await withKeyRules(redact))(log.slice(-LOG_CHARS));
    },
  };
}
