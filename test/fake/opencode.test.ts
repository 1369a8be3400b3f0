import { describe } from 'vitest';
import type { Move as Scripted } from '../contract/harness';
import { loopContract } from '../contract/loop-contract';
import { Stage } from '../contract/stage';
import { Engine, type Move } from './engine';
import { fakeOpenCode } from './opencode';

function moveOf({ usage = { tokens: 110, cachedTokens: 0 }, fail, exitCode, ...move }: Scripted): Move {
  if (fail) return { error: { ...fail, retryAt: null } };
  const command = `exit ${exitCode}`;
  const status = exitCode === 0 ? 'succeeded' : 'failed';
  const tool =
    exitCode === undefined
      ? undefined
      : ({ tool: 'bash', summary: command, fingerprint: command, status, exitCode, output: '' } as const);
  return { ...move, tool, usage: { ...usage, cost: usage.tokens / 1e6 } };
}

describe("the simulation's OpenCode", () =>
  loopContract(
    new Stage(async (model) => {
      const engine = new Engine(Date.now, async ({ prompt }) => moveOf(await model({ prompt: prompt.text })));
      const opencode = fakeOpenCode(engine);
      return {
        opencode,
        directory: '/project',
        driver: { agent: 'build', model: 'fake/worker', variant: null },
        otherDriver: { agent: 'plan', model: 'fake/other', variant: null },
        judgeModel: 'fake/small',
        crash: async () => engine.kill(),
        deleteSession: (session) => opencode.discard(session),
        stop: async () => {},
      };
    }),
  ));
