// Goalkeeper's plugin for OpenCode 1.x and 2.x. "goalkeeper plugin remove" deletes this file.
//
// OpenCode loads this one file as it is, so it imports nothing but Node's modules and types.
// It decides nothing: each command and tool call goes to Goalkeeper, which answers with text.
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { InputOf, NameFor, OutputOf } from '../shared/commands';
import type { Caller, GoalToolCall, SlashCommand } from '../shared/commands/plugin';
import type { Outcome } from '../shared/errors';
import type { V1Context, V1Hooks, V2Context } from './host-types';

const INSTALLED_DATA_DIR = '{{dataDir}}';
const NOT_RUNNING = 'Goalkeeper is not running. Open the app, or run "goalkeeper serve", then try again.';
/** What OpenCode 1.x reports when it is not listening. A real server names itself 127.0.0.1 by default. */
const URL_WITHOUT_A_PORT = 'http://localhost:4096/';
const COMMAND_TIMEOUT_MS = 90_000;
const COMPACTION_TIMEOUT_MS = 5_000;
/** Goalkeeper takes 1 MB a line, so a longer request goes in parts. */
const PART_CHARS = 128 * 1024;
const MAX_REQUEST_CHARS = 15_000_000;
const TOAST_MS = { info: 10_000, error: 45_000 };
const COMMAND_DESCRIPTION = 'keep working until an objective is proven done [edit|pause|resume|clear]';

/** OpenCode 1.x makes every argument of a plain JSON schema required, so none is optional. */
const TOOLS: { name: GoalToolCall['tool']; description: string; args: Record<string, object> }[] = [
  {
    name: 'get_goal',
    description: "Read this session's Goalkeeper goal: objective, status, revision, checks and budget.",
    args: {},
  },
  {
    name: 'create_goal',
    description:
      'Have Goalkeeper keep this session working, round after round, until an objective is proven done. ' +
      'Use it only when the user asks for a goal. The user sets all limits.',
    args: {
      objective: { type: 'string', description: 'What must be true at the end, in full.' },
      checks: {
        type: 'array',
        items: { type: 'string' },
        description: 'Shell commands that would prove it, for the user to approve. May be empty.',
      },
    },
  },
  {
    name: 'update_goal',
    description:
      "Claim that this session's goal is complete or blocked. Only when the user asks for it in this turn: " +
      'edit, pause, resume or clear it.',
    args: {
      action: { type: 'string', enum: ['complete', 'blocked', 'edit', 'pause', 'resume', 'clear'] },
      revision: { type: 'integer', description: 'The revision that get_goal returned.' },
      text: {
        type: 'string',
        description: 'complete: the evidence. blocked: what is missing. edit: the new objective. Else empty.',
      },
    },
  },
];

async function request<Name extends NameFor<'plugin'>>(
  command: Name,
  input: InputOf<Name>,
  timeoutMs = COMMAND_TIMEOUT_MS,
): Promise<OutputOf<Name>> {
  const lines = encode({ id: 1, command, input });
  const socket = connect(await socketAddress()).setEncoding('utf8');
  const line = await new Promise<string>((resolve, reject) => {
    let received = '';
    socket.setTimeout(timeoutMs, () => reject(new Error('Goalkeeper did not answer. Look at its window.')));
    socket.on('error', () => reject(new Error(NOT_RUNNING)));
    socket.on('close', () => reject(new Error(NOT_RUNNING)));
    socket.on('data', (chunk: string) => {
      received += chunk;
      if (received.endsWith('\n')) resolve(received);
    });
    socket.write(lines);
  }).finally(() => socket.destroy());
  const outcome = JSON.parse(line) as Outcome<OutputOf<Name>>;
  if (outcome.ok) return outcome.value;
  throw new Error(outcome.error.message);
}

function encode(message: object): string {
  const text = JSON.stringify(message);
  if (text.length <= PART_CHARS) return `${text}\n`;
  if (text.length > MAX_REQUEST_CHARS)
    throw new Error('That is too large. A goal takes 10 MB of files in all.');
  let lines = '';
  for (let at = 0; at < text.length; at += PART_CHARS)
    lines += `${JSON.stringify({ part: text.slice(at, at + PART_CHARS), last: at + PART_CHARS >= text.length })}\n`;
  return lines;
}

async function socketAddress(): Promise<string> {
  try {
    const file = join(process.env.GOALKEEPER_DATA_DIR || INSTALLED_DATA_DIR, 'host.json');
    return (JSON.parse(await readFile(file, 'utf8')) as { socket: string }).socket;
  } catch {
    throw new Error(NOT_RUNNING);
  }
}

/** A compaction must go on without Goalkeeper. */
function compactionContext(sessionId: string): Promise<string | null> {
  return request('getCompactionContext', { sessionId }, COMPACTION_TIMEOUT_MS).catch(() => null);
}

function forOpenCode1(context: V1Context): Promise<V1Hooks> {
  const { client, directory } = context;
  const ownCommands: SlashCommand['name'][] = [];
  const caller = (sessionId: string): Caller => {
    const url = context.serverUrl.href === URL_WITHOUT_A_PORT ? null : context.serverUrl.href;
    return { sessionId, directory, server: { major: 1, url } };
  };
  const toast = (variant: 'info' | 'error', message: string): Promise<unknown> =>
    client.tui.showToast({ body: { title: 'Goalkeeper', message, variant, duration: TOAST_MS[variant] } });

  return Promise.resolve({
    async config(config) {
      const commands = (config.command ??= {});
      for (const name of ['goal', 'keep'] as const) {
        if (commands[name]) continue;
        // A placeholder that stays empty keeps OpenCode from running !`commands` found in the objective.
        commands[name] = { template: '$999999', description: COMMAND_DESCRIPTION };
        ownCommands.push(name);
      }
    },
    // Only the hook that comes next learns the chosen agent and model, so the command is passed on to it.
    async 'command.execute.before'({ command, arguments: text }, { parts }) {
      const name = ownCommands.find((own) => own === command);
      if (!name) return;
      const files = parts.flatMap(({ type, filename, url }) =>
        type === 'file' && url ? { name: filename, url } : [],
      );
      parts.splice(0, parts.length, { type: 'text', text, metadata: { goalkeeperCommand: name, files } });
    },
    async 'chat.message'({ sessionID, variant }, { message: { agent, model }, parts: [part] }) {
      const name = part?.metadata?.goalkeeperCommand;
      if (!name) return;
      const driver = { agent, model: `${model.providerID}/${model.modelID}`, variant };
      await request('runSlashCommand', {
        ...caller(sessionID),
        name,
        text: part.text,
        files: part.metadata?.files,
        driver,
      }).then(
        (reply) => toast('info', reply),
        (error: Error) => toast('error', error.message),
      );
      throw new Error(`Goalkeeper handled /${name}. Throwing is the only way to skip the model's turn.`);
    },
    async 'experimental.session.compacting'({ sessionID }, output) {
      const text = await compactionContext(sessionID);
      if (text) output.context.push(text);
    },
    tool: Object.fromEntries(
      TOOLS.map(({ name: tool, description, args }) => [
        tool,
        {
          description,
          args,
          execute: (input, { sessionID, messageID }) =>
            request('runGoalTool', { ...caller(sessionID), tool, messageId: messageID, input }),
        },
      ]),
    ),
  });
}

async function forOpenCode2(context: V2Context | { session?: undefined }): Promise<void> {
  // OpenCode 1.x calls this as well, with a context that has no sessions.
  if (!context.session) return;
  const { session, location } = context;
  const caller = (sessionId: string): Caller => ({
    sessionId,
    directory: location.directory,
    server: { major: 2, pid: process.pid },
  });

  const { events } = await context.rpc.register(
    { id: 'goalkeeper', methods: {}, events: { answered: { schema: { type: 'object' } } } },
    {},
  );
  await context.command.transform((commands) =>
    commands.add({
      name: 'keep',
      description: COMMAND_DESCRIPTION,
      async execute({ sessionID, prompt: { text, files: attached } }) {
        const files = attached?.map(({ name, uri }) => ({ name, url: uri }));
        const message = await request('runSlashCommand', { ...caller(sessionID), name: 'keep', text, files });
        await events.emit('answered', { sessionID, message });
      },
    }),
  );
  await context.tool.transform((tools) => {
    for (const { name: tool, description, args } of TOOLS) {
      tools.add({
        name: tool,
        description,
        input: { type: 'object', properties: args },
        options: { codemode: false },
        execute: async (input, { sessionID, messageID }) => ({
          content: await request('runGoalTool', { ...caller(sessionID), tool, messageId: messageID, input }),
        }),
      });
    }
  });
  await session.hook('compaction', async ({ sessionID, system }) => {
    const text = await compactionContext(sessionID);
    if (text) system.push({ type: 'text', text });
  });
}

export default { id: 'goalkeeper', server: forOpenCode1, setup: forOpenCode2 };
