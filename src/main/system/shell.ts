/** Runs commands where a goal's files are: on this machine, or on a server's. */
export interface Shell {
  /** A command line that a person wrote, run by the system's shell. Its stderr is merged into `output`. */
  run(commandLine: string, options: ShellOptions): Promise<ShellResult>;
  /** A program with exact arguments. `output` is its stdout, unaltered, NUL and CR included. */
  exec(program: string, args: string[], options: ShellOptions): Promise<ShellResult & { stderr: string }>;
  /** A program that takes and gives bytes, of any length. */
  pipe(program: string, args: string[], options: PipeOptions): Promise<Piped>;
}

/** The machine that holds a goal's files. */
export interface Machine {
  shell: Shell;
  remote: boolean;
}

export interface PipeOptions extends Pick<ShellOptions, 'cwd' | 'timeoutMs' | 'signal'> {
  /** Added to the environment. Undefined takes a variable out. */
  env?: Record<string, string | undefined>;
  input?: Buffer;
  /** It may ask for a passphrase on Goalkeeper's own terminal, if there is one. */
  mayPrompt?: boolean;
  /** It runs no hook and leaves no process behind, so it may be started in a cheaper way. */
  isBrief?: boolean;
}

export interface Piped extends Pick<ShellResult, 'exitCode' | 'timedOut'> {
  stdout: Buffer;
  stderr: string;
}

export type Environment = Record<string, string | undefined>;

export interface ShellOptions {
  cwd: string;
  /** Added to the environment. */
  env?: Record<string, string>;
  /** Changes what a command line inherits on this machine, before `env` is added. A server's shell has no use for it. */
  adaptEnv?: (inherited: Environment) => Promise<Environment>;
  timeoutMs: number;
  /** Longer output loses its middle, which a marker line replaces. */
  maxOutputChars: number;
  /** Ends the whole process tree, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ShellResult {
  /** Null after a time-out or a signal. 127 where the program or the folder was not found. */
  exitCode: number | null;
  timedOut: boolean;
  output: string;
  truncated: boolean;
}
