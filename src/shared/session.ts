import type { PendingRequest } from './request';
import type { Usage } from './usage';

/** An OpenCode session in terms that hold for every version. */

export interface SessionRef {
  sessionId: string;
  directory: string;
}

export interface Driver {
  agent: string;
  model: string;
  variant: string | null;
}

export interface ProviderError {
  /** `transient` passes with time (overload, rate or usage limit, network). No retry mends `fatal`. */
  kind: 'transient' | 'fatal' | 'other';
  message: string;
  /** The provider's reset time, where it gave one. */
  retryAt: number | null;
}

/**
 * How the session's history ends. `id` is that of the last message: it changes whenever one is added,
 * and it is a valid `after` for a transcript.
 */
export type Turn =
  | { state: 'empty'; id: null }
  /** `open`: a prompt with no reply, or a reply with no end. With nothing running, the turn was cut. */
  /** `stopped`: the person aborted it, or rejected a request without a message. */
  /** `compacted`: the last reply is a summary of the history. */
  | { state: 'open' | 'finished' | 'stopped' | 'compacted'; id: string }
  | { state: 'failed'; id: string; error: ProviderError };

/**
 * `unanswered`: stored, but nothing has come of it, so sending the same ids again is safe.
 * `delivered`: a reply, an error, an abort or another prompt follows it. It must never be sent again.
 */
export type PromptState = 'missing' | 'unanswered' | 'delivered';

/** What Goalkeeper leaves in a session's metadata, for other clients and for a second Goalkeeper. */
export interface Ownership {
  id: string;
  sessionId: string;
  installation: string;
  status: string;
  note: string;
}

export interface SessionMember {
  id: string;
  /** A sub-agent at any depth, or a throw-away session of Goalkeeper's. */
  role: 'worker' | 'subagents' | 'judges';
  busy: boolean;
  /** OpenCode's running total for this session alone, compaction included. */
  usage: Usage;
}

export interface SessionState {
  /** The root first, then all its descendants. */
  members: SessionMember[];
  /** OpenCode is itself waiting to try the provider again. */
  retry: { at: number; message: string } | null;
  /** Background shells that are still running. */
  shells: { id: string; command: string }[];
  /** Live requests of the root and its descendants. */
  requests: PendingRequest[];
  turn: Turn;
  /** From the newest turn that is not a summary; null in a session that has none. */
  driver: Driver | null;
  /** The state of the prompt that the read asked about, if it did. */
  prompt: PromptState | null;
  /** As found. Forks and children copy metadata, so it may name another session. */
  ownership: Ownership | null;
  /** The objective of OpenCode's own `/goal`, while that is active here. */
  nativeGoal: string | null;
}

export interface ToolCall {
  tool: string;
  /** The command, path or pattern, on one short line. */
  summary: string;
  /** Short, and equal for calls that do the same thing, whatever the model wrote to describe them. */
  fingerprint: string;
  /** `failed` covers a command that exited with another code than 0. */
  status: 'running' | 'succeeded' | 'failed';
  exitCode: number | null;
  /** The last few hundred characters of its output or error. */
  output: string;
}

export type Message =
  /** `opencode` wrote it by itself: after a compaction, a restart or background work. */
  | { kind: 'prompt'; id: string; at: number; author: 'person' | 'goalkeeper' | 'opencode'; text: string }
  | { kind: 'step'; id: string; at: number; agent: string; text: string; tools: ToolCall[] }
  | { kind: 'compaction'; id: string; at: number };

export interface Todo {
  text: string;
  done: boolean;
}
