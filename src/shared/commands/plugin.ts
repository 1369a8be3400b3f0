import { z } from 'zod';
import { command } from './define';
import { inFolder, nothing } from './goals';

export interface PluginStatus {
  installed: boolean;
  /** The files that it consists of. */
  paths: string[];
}

/** The session that the plugin speaks for, and the OpenCode process that it runs in. */
const callerSchema = z.object({
  sessionId: z.string().min(1).max(200),
  directory: z.string().max(4_096),
  server: z.discriminatedUnion('major', [
    /** `url` is null in a plain terminal, which listens on no port. */
    z.object({ major: z.literal(1), url: z.url().nullable() }),
    z.object({ major: z.literal(2), pid: z.number() }),
  ]),
});
export type Caller = z.infer<typeof callerSchema>;

const slashCommandSchema = callerSchema.extend({
  name: z.enum(['goal', 'keep']),
  /** What the person typed after the name. */
  text: z.string(),
  /** What they pasted or mentioned, as `data:` or `file:` URLs. Older plugins send none. */
  files: z.array(z.object({ name: z.string().optional(), url: z.string() })).optional(),
  /** The choice in their prompt box, where the session does not hold it yet. */
  driver: z.object({ agent: z.string(), model: z.string(), variant: z.string().optional() }).optional(),
});
export type SlashCommand = z.infer<typeof slashCommandSchema>;

const toolCallSchema = callerSchema.extend({
  tool: z.enum(['get_goal', 'create_goal', 'update_goal']),
  /** The reply that made the call. */
  messageId: z.string(),
  /** As the model wrote it. */
  input: z.unknown(),
});
export type GoalToolCall = z.infer<typeof toolCallSchema>;

export const pluginCommands = {
  getPluginStatus: command<PluginStatus>('person')(nothing),
  installPlugin: command<PluginStatus>('person')(nothing),
  removePlugin: command<PluginStatus>('person')(nothing),
  /** The command that opens OpenCode's own interface on a server that Goalkeeper can drive. */
  getInterfaceCommand: command<string>('cli')(inFolder.extend({ sessionId: z.string().min(1).optional() })),

  // An installed plugin outlives updates of Goalkeeper, so it only passes these texts on.
  /** Returns what to show the person. */
  runSlashCommand: command<string>('plugin')(slashCommandSchema),
  /** Returns what to tell the model. */
  runGoalTool: command<string>('plugin')(toolCallSchema),
  /** Null where the session has no unfinished goal. */
  getCompactionContext: command<string | null>('plugin')(callerSchema.pick({ sessionId: true })),
};
