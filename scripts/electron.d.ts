export interface ElectronOptions {
  /** The folder of Goalkeeper's package.json. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** Takes one line of progress. */
  say: (line: string) => void;
}

export function hasDisplay(env: NodeJS.ProcessEnv): boolean;

/** The path of an Electron binary, fetched on first use. Rejects with the cause and the remedy. */
export function findElectron(options: ElectronOptions): Promise<string>;

/** What to spawn to open the app. */
export function appCommand(
  options: ElectronOptions & { args: string[] },
): Promise<{ command: string; args: string[]; env: NodeJS.ProcessEnv }>;

/** The command that lets Chromium's sandbox start, as on Ubuntu 24.04. Null if Electron ended for another cause. */
export function sandboxRemedy(electronSaid: string): string | null;
