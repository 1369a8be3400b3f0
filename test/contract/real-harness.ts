import { connect } from '../../src/main/opencode/connect';
import { MODELS } from '../../src/sample/offline-opencode';
import { startScriptedModel, type Action, type ModelReply } from '../../src/sample/scripted-model';
import type { SessionRef } from '../../src/shared/session';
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
  permission: { bash: { '*': 'allow', [`${GUARDED}*`]: 'ask' } },
  ...(major === 1 ? { subagent_depth: 2 } : { experimental: { subagent_depth: 2 } }),
  agent: { general: { permission: { task: 'allow' } } },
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
  const directory = server.project({ 'notes.txt': 'plain notes\n', '.env': 'SECRET=dummy-secret\n' });

  /** Does what a person does in OpenCode's own interface, behind the adapter's back. */
  async function request(method: string, path: string, body?: object) {
    const { url, username, password } = server.endpoint;
    const where = encodeURIComponent(directory);
    const target = major === 1 ? `${path}?directory=${where}` : `/api${path}?location[directory]=${where}`;
    const headers = {
      authorization: `Basic ${btoa(`${username}:${password}`)}`,
      'content-type': 'application/json',
    };
    const response = await fetch(url + target, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    const reply = text ? JSON.parse(text) : null;
    return major === 1 ? reply : reply?.data;
  }

  return {
    major,
    server,
    provider,
    request,
    directory,
    opencode: await connect(server.endpoint),
    driver: { agent: 'build', model: MODELS.worker, variant: 'high' },
    otherDriver: { agent: 'plan', model: MODELS.unpriced, variant: null },
    judgeModel: MODELS.small,
    crash: () => server.restart(),
    deleteSession: ({ sessionId }: SessionRef) => request('DELETE', `/session/${sessionId}`),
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
  const { reply, text, usage, fail, exitCode, request, subagent } = move;
  if (reply) return reply;
  if (fail) return { status: fail.kind === 'fatal' ? 401 : 400, message: fail.message };
  const calls: Action[] = [];
  if (exitCode !== undefined) calls.push({ shell: `exit ${exitCode}` });
  if (request === 'permission') calls.push({ shell: GUARDED });
  if (request === 'question') calls.push({ question: 'Which?', options: ['A', 'B'] });
  if (subagent) calls.push({ subagent: subagent.prompt, background: subagent.background });
  const { tokens, cachedTokens: cached } = usage ?? { tokens: 110, cachedTokens: 0 };
  return { text, calls, usage: { input: tokens - 10 + cached, cached, output: 10, reasoning: 4 } };
}
