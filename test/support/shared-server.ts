import { randomUUID } from 'node:crypto';
import { startScriptedModel, type Script } from '../../src/sample/scripted-model';
import { startOpenCode, type OpenCodeOptions } from './opencode';

export type SharedServer = Awaited<ReturnType<typeof startSharedServer>>;

/** One real OpenCode for many conversations at once, each with a script of its own. */
export async function startSharedServer(options: Omit<OpenCodeOptions, 'modelUrl'>) {
  const scripts = new Map<string, Script>();
  const model = await startScriptedModel(
    (request) => {
      const text = request.messages.map((message) => message.text).join();
      const script = scripts.get(/scene-[\da-f]{8}/.exec(text)?.[0] ?? '');
      return script?.(request) ?? 'This request belongs to no test.';
    },
    { record: false },
  );
  const server = await startOpenCode({
    ...options,
    config: { snapshot: false, ...options.config },
    modelUrl: model.url,
  });
  return {
    server,
    modelUrl: model.url,
    /** Returns the tag that routes a request to `script`. Anything that starts a conversation must hold it. */
    route: (script: Script) => {
      const tag = `scene-${randomUUID().slice(0, 8)}`;
      scripts.set(tag, script);
      return tag;
    },
    stop: () => Promise.all([server.stop(), model.stop()]),
  };
}
