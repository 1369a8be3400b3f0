import type { Handlers } from '../../../shared/commands/define';
import type { goalQueries } from '../../../shared/commands/goals';
import { clip } from '../../../shared/format';
import type { Goal } from '../../../shared/goal';
import type { Message } from '../../../shared/session';
import type { Loop } from '../../loop/loop';
import { OBJECTIVE_FILE } from '../../loop/objective-file';
import { overviewOf } from '../overview';
import type { Services } from '../services';

const LIVE_MESSAGES = 30;
const LIVE_TEXT_CHARS = 20_000;

export function goalQueryHandlers(services: Services, loop: Loop): Handlers<typeof goalQueries> {
  const { goals, folder, connections } = services;
  const withLiveText = ({ id, sessionId }: Goal, message: Message): Message => {
    if (message.kind === 'compaction') return message;
    const streaming = loop.streaming(id, sessionId);
    const isAhead = streaming?.messageId === message.id && streaming.text.length > message.text.length;
    return { ...message, text: isAhead ? streaming.text : clip(message.text, LIVE_TEXT_CHARS) };
  };
  return {
    getOverview: ({ finished }) => overviewOf(services, finished),
    listGoals: () => goals.summaries().flatMap(({ id }) => goals.find(id) ?? []),
    getGoal: ({ id }) => goals.get(id),
    getTimeline: ({ id }) => goals.timeline(goals.get(id).id),
    getObjectiveFile: ({ id }) => goals.pathOf(goals.get(id).id, OBJECTIVE_FILE),
    async getLive({ id }) {
      const goal = goals.get(id);
      const { opencode } = await connections.open(goal.connectionId);
      const messages = await opencode.transcript(
        { sessionId: goal.sessionId, directory: goal.directory },
        null,
        LIVE_MESSAGES,
      );
      return messages.map((message) => withLiveText(goal, message));
    },
    dismissProblems() {
      folder.setProblems([]);
      return null;
    },
  };
}
