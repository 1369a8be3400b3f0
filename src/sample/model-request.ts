import type { IncomingHttpHeaders } from 'node:http';

/** What OpenCode asked the scripted model. */
export interface ModelRequest {
  /** Without the provider, such as `worker`. */
  model: string;
  /** A sub-agent's or a judge's own id, never its parent's. */
  sessionId: string;
  system: string;
  /** The newest user message. */
  lastUser: string;
  /** The conversation ends with a tool's result, so the turn is under way. */
  afterTool: boolean;
  /** Everything but the system prompt, oldest first. */
  messages: { role: string; text: string }[];
  /** The URL of each picture in the conversation. */
  pictures: string[];
  /** The names of the tools offered. */
  tools: string[];
  apiKey: string;
  bytes: number;
  /** When it arrived, as `performance.now()`. */
  at: number;
  /** When the last byte of the reply was written, on the same clock. */
  answeredAt: number | null;
  /** Fires when the connection closes, whichever side ends it. */
  signal: AbortSignal;
}

export interface ChatBody {
  model: string;
  messages: { role: string; content?: string | { text?: string; image_url?: { url: string } }[] | null }[];
  tools?: { function: OfferedTool }[];
}

export interface OfferedTool {
  name: string;
  parameters?: { properties?: Record<string, unknown> };
}

export function describeRequest(
  body: ChatBody,
  headers: IncomingHttpHeaders,
): Omit<ModelRequest, 'bytes' | 'at' | 'answeredAt' | 'signal'> {
  const all = body.messages.map(({ role, content }) => ({
    role,
    text: Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? ''),
  }));
  const messages = all.filter(({ role }) => role !== 'system');
  return {
    model: body.model,
    sessionId: String(headers['x-opencode-session-id'] ?? ''),
    system: all.flatMap(({ role, text }) => (role === 'system' ? [text] : [])).join('\n'),
    lastUser: messages.findLast(({ role }) => role === 'user')?.text ?? '',
    afterTool: messages.at(-1)?.role === 'tool',
    messages,
    pictures: body.messages.flatMap(({ content }) =>
      Array.isArray(content) ? content.flatMap((part) => part.image_url?.url ?? []) : [],
    ),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    apiKey: headers.authorization?.replace(/^Bearer /, '') ?? '',
  };
}
