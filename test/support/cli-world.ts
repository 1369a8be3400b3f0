import { startScriptedModel, type ModelReply, type ModelRequest } from '../../src/sample/scripted-model';
import { createCli, type Cli, type CliOptions } from './cli';
import { startOpenCode } from './opencode';
import { SEES_PICTURES } from './pictures';
import { isJudge, roundOf } from './scripting';

export const CHECK = `node -e "require('fs').accessSync('out.txt')"`;

/** The agent's habits, chosen by a word in the objective. Every judge believes it. */
function script(request: ModelRequest): ModelReply {
  const { messages, lastUser, afterTool } = request;
  if (isJudge(request)) return JSON.stringify({ verdict: 'complete', note: 'The agent says so.' });
  const asked = (word: string) => JSON.stringify(messages).includes(word);
  if (asked('HANG') && !lastUser.includes('FINISH')) return { text: 'Thinking.', hold: true };
  if (asked('IDLE') || afterTool) return 'All done. \x1b]0;a title\x07\x1b[2J';
  if (asked('ASK') && !asked('In answer to'))
    return { calls: [{ question: 'Which colour?', options: ['Red', 'Blue'] }] };
  // It claims success at first, and does the work only once a failed check has refuted that.
  if (asked('BOAST') && (roundOf(request) === 1 || !lastUser.includes('ENOENT'))) return 'All done.';
  return { calls: [{ shell: 'echo done > out.txt' }] };
}

export const startScriptedAgent = () => startScriptedModel(script);

export type CliWorld = Awaited<ReturnType<typeof startCliWorld>>;

/** A real OpenCode with a scripted agent, and command lines that may use it. */
export async function startCliWorld(major: 1 | 2) {
  const model = await startScriptedAgent();
  const server = await startOpenCode({ major, modelUrl: model.url, config: SEES_PICTURES });
  const clis: Cli[] = [];
  return {
    model,
    server,
    onServer: ['--server', server.endpoint.url],
    newCli(options: Partial<CliOptions> = {}) {
      const cli = createCli({ ...options, env: { ...server.env, ...options.env } });
      clis.push(cli);
      return cli;
    },
    async stop() {
      await Promise.all(clis.map((cli) => cli.dispose()));
      await Promise.all([server.stop(), model.stop()]);
    },
  };
}
