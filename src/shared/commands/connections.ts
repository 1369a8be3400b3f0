import { z } from 'zod';
import type { Catalog, SessionInfo } from '../catalog';
import type { ConnectionInfo, Diagnosis } from '../connection';
import { LOCAL_CONNECTION, type Goal } from '../goal';
import { command } from './define';
import { byId, inFolder, nothing } from './goals';

const byConnection = z.object({ connectionId: z.string().default(LOCAL_CONNECTION) });
const newServer = z.object({
  url: z.string().trim().min(1).max(2_000),
  name: z.string().trim().max(100).optional(),
  password: z.string().max(1_000).optional(),
  allowPlainHttp: z.boolean().default(false),
});
export type NewServer = z.infer<typeof newServer>;

export const connectionCommands = {
  listConnections: command<ConnectionInfo[]>('person')(nothing),
  /** Refused as `forbidden` where the password would cross the network in clear, unless `allowPlainHttp`. */
  addConnection: command<ConnectionInfo>('person')(newServer),
  /** Refuses an address or a password as `addConnection` would, and stores nothing. */
  checkConnection: command<null>('person')(newServer),
  removeConnection: command<null>('person')(z.object({ connectionId: z.string() })),
  /** Tries now, without waiting for the back-off. */
  reconnect: command<ConnectionInfo>('person')(byConnection),
  getCatalog: command<Catalog>('person')(inFolder),
  listSessions: command<SessionInfo[]>('person')(inFolder),
  /** The command that attaches OpenCode's own interface to the goal's session. It holds no password. */
  getAttachCommand: command<string>('person')(byId),
  diagnose: command<Diagnosis[]>('person')(byConnection.extend({ directory: z.string().optional() })),
  /** Makes one tiny real call as the worker, and one as the auditor. */
  tryModels: command<Diagnosis[]>('person')(
    byConnection.extend({
      directory: z.string().optional(),
      model: z.string().optional(),
      auditor: z.string().optional(),
    }),
  ),
  /** Runs the sample repository through a private OpenCode and a scripted model. */
  startSampleGoal: command<Goal>('person')(z.object({ metric: z.boolean().optional() })),
};
