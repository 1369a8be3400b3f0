import type { ConnectionInfo } from '../../../shared/connection';
import type { Clock } from '../../system/clock';
import type { Log } from '../../system/log';
import type { Shell } from '../../system/shell';
import type { DataFolder } from '../../storage/data-folder';
import type { Endpoint, OpenCode } from '../api';

/** What finding, starting and watching servers has to work with. */
export interface HostingParts {
  folder: DataFolder;
  clock: Clock;
  log: Log;
  env: NodeJS.ProcessEnv;
  localShell: Shell;
  /** A passive runtime stops no server but one that it started itself. */
  passive?: boolean;
}

/** A server that has answered. */
export interface Found {
  opencode: OpenCode;
  endpoint: Endpoint;
  source: NonNullable<ConnectionInfo['source']>;
  /** Only of a server that Goalkeeper runs. */
  managed?: { binary: string; passwordFile: string };
}

/** Where a connection gets its server. It makes one call at a time. */
export interface Source {
  /** Finds or starts the server. `signal` fires when its use ends; `moved` asks for a new call. */
  acquire(signal: AbortSignal, moved: () => void): Promise<Found>;
  /** Told of each session that has changed. */
  notice?(sessionId: string): void;
  /** Ends whatever `acquire` started. */
  release(): Promise<void>;
}
