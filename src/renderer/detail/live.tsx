import { Check, LoaderCircle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { clip, formatClockTime, oneLine } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import type { Message, ToolCall } from '../../shared/session';
import { useNow } from '../state/use-now';
import { useQuery, type Query } from '../state/use-query';
import { Disclosure } from '../ui/disclosure';
import { Loaded } from '../ui/loaded';
import { Markdown } from '../ui/markdown';
import { Output } from '../ui/output';
import { useShortPaths } from '../ui/short-paths';

const LATEST_STEPS = 4;
const AUTHORS = { person: 'You', goalkeeper: 'Goalkeeper', opencode: 'OpenCode' };
const TOOL_STATES = {
  running: { icon: LoaderCircle, tone: 'running', label: 'Running' },
  succeeded: { icon: Check, tone: 'quiet', label: 'Succeeded' },
  failed: { icon: X, tone: 'failed', label: 'Failed' },
};

function useLive({ id, activity }: Goal): Query<Message[]> {
  const live = useQuery('getLive', { id });
  // The status says so already, and the last messages stay.
  return activity?.kind === 'offline' ? { ...live, data: live.data ?? [], failure: null } : live;
}

const hasContent = (message: Message): boolean =>
  message.kind !== 'step' || message.text.trim() !== '' || message.tools.length > 0;

/** The end of the last turn that `after` began. */
export function LatestSteps({ goal, after }: { goal: Goal; after: 'goalkeeper' | 'person' }): ReactNode {
  return (
    <Loaded query={useLive(goal)} waiting="Reading the session…">
      {(messages) => {
        const start = messages.findLastIndex(
          (message) => message.kind === 'prompt' && message.author === after,
        );
        return (
          <Messages
            messages={messages
              .slice(start + 1)
              .filter(hasContent)
              .slice(-LATEST_STEPS)}
          />
        );
      }}
    </Loaded>
  );
}

export function Session({ goal }: { goal: Goal }): ReactNode {
  return (
    <Loaded query={useLive(goal)} waiting="Reading the session…">
      {(messages) => (
        // Laid out from its end, so that it follows new text until the person scrolls up.
        <div className="session card" tabIndex={0}>
          <Messages messages={messages.filter(hasContent)} />
        </div>
      )}
    </Loaded>
  );
}

function Messages({ messages }: { messages: Message[] }): ReactNode {
  if (messages.length === 0) return <p className="muted">No messages to show yet.</p>;
  return (
    <ol className="stack" aria-label="Messages">
      {messages.map((message) => (
        <li key={message.id} className="stack tight">
          <MessageBody message={message} />
        </li>
      ))}
    </ol>
  );
}

function MessageBody({ message }: { message: Message }): ReactNode {
  if (message.kind === 'compaction') return <p className="hint">OpenCode compacted the history.</p>;
  if (message.kind === 'prompt') return <Prompt message={message} />;
  return (
    <>
      {message.text && <Markdown text={message.text} />}
      {message.tools.map((call, index) => (
        <Tool key={index} call={call} />
      ))}
    </>
  );
}

function Prompt({ message: { author, text, at } }: { message: Message & { kind: 'prompt' } }): ReactNode {
  const now = useNow();
  const summary = (
    <>
      <span className="strong fixed">{AUTHORS[author]}</span>
      <span className="muted grow truncate">{author !== 'person' && clip(oneLine(text), 200)}</span>
      <span className="when">{formatClockTime(at, now)}</span>
    </>
  );
  return (
    <div className="prompt">
      <Disclosure summary={summary} open={author === 'person'}>
        <p className="as-typed" dir="auto">
          {text}
        </p>
      </Disclosure>
    </div>
  );
}

function Tool({ call: { tool, summary, status, exitCode, output } }: { call: ToolCall }): ReactNode {
  const { icon: Icon, tone, label } = TOOL_STATES[status];
  const shorten = useShortPaths();
  const head = (
    <>
      <Icon
        className={status === 'running' ? 'toned spin' : 'toned'}
        data-tone={tone}
        role="img"
        aria-label={label}
      />
      <code className="fixed">{tool}</code>
      <code className="muted grow truncate" title={summary}>
        {shorten(summary)}
      </code>
      {exitCode ? <span className="small muted fixed">exit code {exitCode}</span> : null}
    </>
  );
  return (
    <div className="tool">
      <Disclosure summary={head}>
        <Output text={output} />
      </Disclosure>
    </div>
  );
}
