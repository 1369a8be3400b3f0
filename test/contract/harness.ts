import type { OpenCode } from '../../src/main/opencode/api';
import type { ModelChoice, SessionRef } from '../../src/shared/session';

/** One step of the model. Without a tool, a request or a sub-agent it ends the turn. */
export interface Move {
  text?: string;
  /** Any step with tokens costs more than nothing. */
  usage?: { tokens: number; cachedTokens: number };
  /** The provider refuses, with this message, in a way that OpenCode does not retry. */
  fail?: { kind: 'fatal' | 'other'; message: string };
  /** A rate limit, which OpenCode waits out by itself. */
  retryAfterSeconds?: number;
  /** Reads a file that exists, or one that does not. */
  read?: 'found' | 'missing';
  /** Runs a command that exits with this code. */
  exitCode?: number;
  /** A question offers `A` and `B`. */
  request?: 'permission' | 'question';
  subagent?: { prompt: string; background?: boolean };
}

/** A step is held for as long as the promise is. `prompt` holds the newest prompt's text. */
export type Model = (call: { prompt: string }) => Promise<Move>;

/** A server, real or fake, whose model is the function given to its `StartHarness`. */
export interface Harness {
  opencode: OpenCode;
  directory: string;
  choice: ModelChoice;
  /** Differs from `choice` in agent and model. */
  otherChoice: ModelChoice;
  judgeModel: string;
  /** Kills the server and starts it again. The suite subscribes anew afterwards. */
  crash(): Promise<void>;
  /** As a person does in OpenCode. */
  deleteSession(session: SessionRef): Promise<void>;
  /** Undoes the turn of this prompt, or with null redoes it. */
  undo(session: SessionRef, promptId: string | null): Promise<unknown>;
  archive(session: SessionRef): Promise<unknown>;
  /** A folder of its own with one more model, which `withdraw` takes away. */
  passingModel(): Promise<{ directory: string; model: string; withdraw: () => Promise<unknown> }>;
  stop(): Promise<void>;
}

export type StartHarness<Kind extends Harness = Harness> = (model: Model) => Promise<Kind>;
