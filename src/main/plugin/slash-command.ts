import type { SlashCommand } from '../../shared/commands/plugin';
import { Refusal } from '../../shared/errors';
import type { Services } from '../control/services';
import { leavePlanAgent } from '../goals/commands';
import { attachmentsOf } from './attached-files';
import { goalOfSession, requireOwnServer, requireUnfinishedGoal } from './caller';
import { startedForPerson, statusForPerson } from './wording';

type Intent =
  | { verb: 'status' | 'help' | 'pause' | 'resume' | 'clear' }
  | { verb: 'start' | 'edit'; objective: string };

const BARE_VERBS = ['status', 'help', 'pause', 'resume', 'clear'] as const;

/** A verb counts only by itself, so "clear the lint warnings" is an objective. */
export function parseIntent(typed: string): Intent {
  const text = typed.trim();
  const verb = BARE_VERBS.find((candidate) => candidate === (text.toLowerCase() || 'status'));
  if (verb) return { verb };
  const edit = /^edit(\s+|$)/i.exec(text);
  return edit ? { verb: 'edit', objective: text.slice(edit[0].length) } : { verb: 'start', objective: text };
}

/** Carries out what a person typed after `/goal` or `/keep`, and returns what to show them. */
export async function runSlashCommand(services: Services, command: SlashCommand): Promise<string> {
  const { name, sessionId, directory, driver: choice } = command;
  const intent = parseIntent(command.text);
  const usage = `Use /${name} <objective>, /${name} edit <objective>, or /${name} pause|resume|clear.`;
  const target = (remedy = `Start one with /${name} <objective>.`): { id: string; revision: number } => {
    const { id, revision } = requireUnfinishedGoal(services, sessionId, remedy);
    return { id, revision };
  };

  switch (intent.verb) {
    case 'help':
      return usage;
    case 'status': {
      const goal = goalOfSession(services, sessionId);
      return goal ? statusForPerson(goal) : `This session has no goal. ${usage}`;
    }
    case 'start': {
      const { connectionId } = await requireOwnServer(services, command);
      const { objective } = intent;
      const goal = await services.execute('startGoal', {
        connectionId,
        directory,
        sessionId,
        objective,
        attachments: await attachmentsOf(command),
        ...choice,
      });
      return startedForPerson(goal, name);
    }
    case 'edit': {
      const { objective } = intent;
      if (objective === '')
        throw new Refusal('invalid', `Give the new objective: /${name} edit <objective>.`);
      const remedy = 'To start one, begin the objective with another word than "edit".';
      const goal = await services.execute('editGoal', { ...target(remedy), objective });
      const leftOut = command.files?.length
        ? ' Files are attached only at the start, so these are left out.'
        : '';
      return `Edited: ${goal.title}\nThe agent gets it with the next round.${leftOut}`;
    }
    case 'pause':
      return statusForPerson(await services.execute('pauseGoal', target()));
    case 'resume': {
      const at = target();
      await requireOwnServer(services, command);
      // On 1.x a switch of agents shows only in the next message, and this command is not stored as one.
      if (choice) services.goals.command(at, (goal, { now }) => leavePlanAgent(goal, choice.agent, now));
      return `Resumed: ${(await services.execute('resumeGoal', at)).title}`;
    }
    case 'clear':
      return `Cleared: ${(await services.execute('clearGoal', target())).title}`;
  }
}
