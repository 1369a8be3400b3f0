/** The parts of OpenCode's two plugin interfaces that the plugin uses. */

interface InSession {
  sessionID: string;
}

type RunTool<Result> = (input: unknown, call: InSession & { messageID: string }) => Promise<Result>;

export interface V1Context {
  directory: string;
  serverUrl: URL;
  client: {
    tui: {
      showToast(request: {
        body: { title: string; message: string; variant: 'info' | 'error'; duration: number };
      }): Promise<unknown>;
    };
  };
}

interface V1Part {
  type: string;
  text: string;
  filename?: string;
  url?: string;
  metadata?: { goalkeeperCommand?: 'goal' | 'keep'; files?: { name?: string; url: string }[] };
}

export interface V1Hooks {
  config(config: { command?: Record<string, { template: string; description: string }> }): Promise<void>;
  'command.execute.before'(
    input: { command: string; arguments: string },
    output: { parts: V1Part[] },
  ): Promise<void>;
  'chat.message'(
    input: InSession & { variant?: string },
    output: { message: { agent: string; model: { providerID: string; modelID: string } }; parts: V1Part[] },
  ): Promise<void>;
  'experimental.session.compacting'(input: InSession, output: { context: string[] }): Promise<void>;
  tool: Record<string, { description: string; args: object; execute: RunTool<string> }>;
}

interface Registry<Entry> {
  transform(change: (editor: { add(entry: Entry): void }) => void): Promise<unknown>;
}

type Answer = InSession & { message: string };

export interface V2Context {
  rpc: {
    register(
      definition: { id: string; methods: object; events: { answered: { schema: object } } },
      handlers: object,
    ): Promise<{ events: { emit(name: 'answered', answer: Answer): Promise<void> } }>;
  };
  location: { directory: string };
  command: Registry<{
    name: string;
    description: string;
    execute(
      invocation: InSession & { prompt: { text: string; files?: { name?: string; uri: string }[] } },
    ): Promise<void>;
  }>;
  tool: Registry<{
    name: string;
    description: string;
    input: object;
    options: { codemode: boolean };
    execute: RunTool<{ content: string }>;
  }>;
  session: {
    hook(
      name: 'compaction',
      run: (request: InSession & { system: { type: 'text'; text: string }[] }) => Promise<void>,
    ): Promise<unknown>;
  };
}

export interface V2TerminalContext {
  data: { on(type: 'rpc.goalkeeper.answered', listener: (event: { data: Answer }) => void): () => void };
  ui: {
    router: { current(): Partial<InSession> };
    toast: { show(toast: { title: string; message: string; duration: number }): void };
  };
}
