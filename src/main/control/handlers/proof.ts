import type { Handlers } from '../../../shared/commands/define';
import type { proofCommands } from '../../../shared/commands/proof';
import { Refusal } from '../../../shared/errors';
import type { Inspection } from '../../../shared/proof';
import { workspaceOf } from '../../loop/workspace';
import type { Link } from '../../opencode/link';
import { runCheck } from '../../proof/checks/run';
import { suggestChecks } from '../../proof/checks/suggest';
import { redactorFor } from '../../proof/redact';
import { writeReport } from '../../proof/report';
import type { Services } from '../services';

const NOT_BEGUN: Inspection = {
  state: null,
  changedFiles: [],
  changedCount: 0,
  findings: [],
  note: 'The goal has not begun, so there is nothing to compare yet.',
};

export function proofHandlers({
  connections,
  goals,
  prover,
  env,
}: Pick<Services, 'connections' | 'goals' | 'prover' | 'env'>): Handlers<typeof proofCommands> {
  const redact = redactorFor(env);

  async function linkTo({
    connectionId,
    directory,
  }: {
    connectionId: string;
    directory: string;
  }): Promise<Link> {
    const link = await connections.open(connectionId);
    if (await link.folderExists(directory)) return link;
    throw new Refusal('not-found', `There is no folder ${directory}. Check the path, and the connection.`);
  }

  return {
    suggestChecks: async (input) => suggestChecks(await linkTo(input), input.directory),

    async tryCheck(input) {
      const { shell } = await linkTo(input);
      return runCheck(input.check, { shell, directory: input.directory }, redact);
    },

    async getChanges({ id }) {
      const goal = goals.get(id);
      if (!goal.loop.baseline) return NOT_BEGUN;
      const link = await connections.open(goal.connectionId);
      if (await link.folderExists(goal.directory))
        return prover.inspect(workspaceOf(goal, link), goal.loop.baseline, new AbortController().signal);
      return {
        ...(goal.review?.guard ?? NOT_BEGUN),
        note: 'The folder is gone. This is what the guard last saw.',
      };
    },

    async getDiff({ id, path }) {
      const goal = goals.get(id);
      if (!goal.loop.baseline)
        throw new Refusal('not-found', 'The goal has not begun, so nothing has changed.');
      return redact(await prover.diff(workspaceOf(goal, await linkTo(goal)), goal.loop.baseline, path));
    },

    getReport: ({ id }) => writeReport(goals.get(id), goals.timeline(id), redact),
  };
}
