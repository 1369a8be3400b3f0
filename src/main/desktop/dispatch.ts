import type { z } from 'zod';
import { commandsOn, type CommandName } from '../../shared/commands';
import { windowCommands } from '../../shared/commands/window';
import { failureOf, parseInput, Refusal } from '../../shared/errors';
import type { Services } from '../control/services';
import type { Dispatch } from './main-window';
import type { WindowHandlers } from './window-handlers';

const SERVED = new Set(commandsOn('bridge'));

/** Runs a command from the page. Both tables validate its input before a handler sees it. */
export function createDispatch(
  { execute, log }: Pick<Services, 'execute' | 'log'>,
  handlers: WindowHandlers,
): Dispatch {
  function run(name: string, input: unknown): unknown {
    if (!SERVED.has(name)) throw new Refusal('forbidden', `The window may not call "${name}".`);
    if (!Object.hasOwn(windowCommands, name)) return execute(name as CommandName, input as never);
    const schema: z.ZodType = windowCommands[name as keyof WindowHandlers].input;
    return handlers[name as keyof WindowHandlers](parseInput(schema, input) as never);
  }

  return async (name, input) => {
    try {
      return { ok: true, value: await run(String(name), input) };
    } catch (error) {
      if (error instanceof Error && !(error instanceof Refusal)) log.error(`${String(name)}: ${error.stack}`);
      return { ok: false, error: failureOf(error) };
    }
  };
}
