import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from '../../src/main/opencode/connect';
import { MODELS } from '../../src/sample/offline-opencode';
import { startScriptedModel, type Action, type ModelReply } from '../../src/sample/scripted-model';
import type { SessionRef } from '../../src/shared/session';
import { byHand } from '../support/by-hand';
import { startOpenCode } from '../support/opencode';
import type { Model, Move } from './harness';

/** A move that only a real server can play: the provider's reply itself. */
export const raw = (reply: ModelReply): Move => ({ reply }) as Move;

/** OpenCode asks for a summary with a template, and 2.x refuses one that does not follow it. */
const SUMMARY_HEADING = '## Objective';
const GUARDED = 'echo guarded';
const configFor = (major: 1 | 2, service: boolean) => ({
  snapshot: false,
  // So that one server in the suite has no `/goal`.
  ...(service && { plugin: ['-opencode.goal'] }),
  // By default only 1.x asks about folders outside the project.
  permission: { bash: { '*': 'allow', [`${GUARDED}*`]: 'ask' }, external_directory: 'ask' },
  ...(major === 1 ? { subagent_depth: 2 } : { experimental: { subagent_depth: 2 } }),
  agent: { general: { permission: { task: 'allow', question: 'allow' } } },
  provider: {
    scripted: { models: { worker: { modalities: { input: ['text', 'image'], output: ['text'] } } } },
  },
  command: { greet: { description: 'Says hello', template: 'Greet $ARGUMENTS' } },
});

export type RealHarness = Awaited<ReturnType<typeof startRealHarness>>;

export async function startRealHarness(major: 1 | 2, model: Model, { service = false } = {}) {
  const provider = await startScriptedModel(async ({ lastUser }) =>
    lastUser.includes(SUMMARY_HEADING)
      ? `${SUMMARY_HEADING}\n- Go on.`
      : replyFor(await model({ prompt: lastUser })),
  );
  const env = { OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: '1' };
  const server = await startOpenCode({
    major,
    modelUrl: provider.url,
    config: configFor(major, service),
    env,
    service,
  });
  const directory = server.project({ 'notes.txt': 'plain notes\n' });

  const hand = byHand(server, directory);
  const { request } = hand;

  return {
    ...hand,
    major,
    server,
    provider,
    directory,
    opencode: await connect(server.endpoint),
    choice: { agent: 'build', model: MODELS.worker, variant: 'high' },
    otherChoice: { agent: 'plan', model: MODELS.unpriced, variant: null },
    judgeModel: MODELS.small,
    crash: () => server.restart(),
    deleteSession: ({ sessionId }: SessionRef) => request('DELETE', `/session/${sessionId}`),
    /** Adds files to the project. */
    write(files: Record<string, string>) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(directory, path)), { recursive: true });
        writeFileSync(join(directory, path), content);
      }
    },
    /** A prompt typed in OpenCode. */
    personSays: ({ sessionId }: SessionRef, text: string) =>
      major === 1
        ? request('POST', `/session/${sessionId}/prompt_async`, { parts: [{ type: 'text', text }] })
        : request('POST', `/session/${sessionId}/prompt`, { text }),
    personStops: ({ sessionId }: SessionRef) =>
      request('POST', `/session/${sessionId}/${major === 1 ? 'abort' : 'interrupt'}`),
    async stop() {
      await server.stop();
      await provider.stop();
    },
  };
}

function replyFor(move: Move & { reply?: ModelReply }): ModelReply {
  const { reply, text, usage, fail, retryAfterSeconds, read, exitCode, request, subagent } = move;
  if (reply) return reply;
  if (fail) return { status: fail.kind === 'fatal' ? 401 : 400, message: fail.message };
  if (retryAfterSeconds)
    return {
      status: 429,
      message: 'Rate limit reached.',
      headers: { 'retry-after': `${retryAfterSeconds}` },
    };
  const calls: Action[] = [];
  if (read) calls.push({ read: read === 'found' ? 'notes.txt' : 'missing.txt' });
  if (exitCode !== undefined) calls.push({ shell: `exit ${exitCode}` });
  if (request === 'permission') calls.push({ shell: GUARDED });
  if (request === 'question') calls.push({ question: 'Which?', options: ['A', 'B'] });
  if (subagent) calls.push({ subagent: subagent.prompt, background: subagent.background });
  const { tokens, cachedTokens: cached } = usage ?? { tokens: 110, cachedTokens: 0 };
  return { text, calls, usage: { input: tokens - 10 + cached, cached, output: 10, reasoning: 4 } };
}
