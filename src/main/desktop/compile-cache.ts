import { app } from 'electron';
import module from 'node:module';
import { join } from 'node:path';

/** Electron's Node has these. The project's types are Node 20's, for the sake of the command line. */
const node = module as unknown as { enableCompileCache(folder: string): void; flushCompileCache(): void };

const STARTED_AFTER_MS = 2_000;

/** Lets later launches skip compiling the modules that are imported from here on. */
export function cacheCompiledCode(): void {
  node.enableCompileCache(join(app.getPath('userData'), 'compile-cache'));
  // Node would write it only at a clean exit, which an app in the tray seldom has.
  setTimeout(() => node.flushCompileCache(), STARTED_AFTER_MS).unref();
}
