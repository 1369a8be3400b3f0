/** What one OpenCode offers in one folder. It never holds a key. Models are named `provider/model`. */
export interface Catalog {
  /** Only those of providers that are signed in. */
  models: ModelInfo[];
  agents: AgentInfo[];
  commands: CommandInfo[];
  /** The configured one, else the one last used, else the best guess. */
  defaultModel: string | null;
  defaultAgent: string;
  smallModel: string | null;
}

export const MEDIA = ['image', 'pdf'] as const;
export type Medium = (typeof MEDIA)[number];

export interface ModelInfo {
  name: string;
  label: string;
  provider: string;
  family: string | null;
  releaseDate: string | null;
  contextTokens: number | null;
  priced: boolean;
  /** Dollars per million tokens. */
  price?: { input: number; output: number };
  /** What a worker needs, and the catalog says that this model cannot do. */
  lacks?: 'text' | 'tools' | null;
  /** The kinds of attachment that OpenCode does not pass on to it. */
  cannotRead?: Medium[];
  variants: string[];
}

/** An agent that can lead a session. */
export interface AgentInfo {
  name: string;
  description: string;
  /** The agent's own model, where it has one. */
  model: string | null;
}

export interface CommandInfo {
  name: string;
  description: string;
  /** Null where the server does not tell it. */
  template: string | null;
}

export interface SessionInfo {
  id: string;
  title: string;
  directory: string;
  updatedAt: number;
}
