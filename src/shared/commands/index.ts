import type { z } from 'zod';

import type { WindowEvent } from '../events';
import { connectionCommands } from './connections';
import type { ResultOf } from './define';
import { goalCommands, goalQueries, settingsCommands, startCommands } from './goals';
import { pluginCommands } from './plugin';
import { proofCommands } from './proof';
import { scheduleCommands } from './schedules';
import { sourceCommands } from './sources';
import { webhookCommands } from './webhook';
import type { windowCommands } from './window';

/** The one table of commands. The window, the command line and the plugin all go through it. */
export const commands = {
  ...goalQueries,
  ...startCommands,
  ...goalCommands,
  ...settingsCommands,
  ...connectionCommands,
  ...proofCommands,
  ...sourceCommands,
  ...scheduleCommands,
  ...pluginCommands,
  ...webhookCommands,
};

type AllCommands = typeof commands & typeof windowCommands;
export type CommandName = keyof typeof commands;
export type BridgeName = keyof AllCommands;
export type InputOf<Name extends BridgeName> = z.input<AllCommands[Name]['input']>;
export type OutputOf<Name extends BridgeName> = ResultOf<AllCommands[Name]>;

/** Runs a command, in this process or another. Rejects with a `Refusal`. */
export type Execute = <Name extends CommandName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

/**
 * `window.goalkeeper`: all that the preload gives the page. A command resolves with its `Outcome` as JSON,
 * since the bridge copies an object field by field, which is slow for thousands of goals.
 */
export type Bridge = {
  [Name in BridgeName]: (input: InputOf<Name>) => Promise<string>;
} & { onEvent: (listener: (event: WindowEvent) => void) => () => void };
