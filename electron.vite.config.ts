import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { commandsOn } from './src/shared/commands';

/** The notices of the libraries that are bundled. */
const license = { fileName: 'licenses.md' };

export default defineConfig({
  main: {
    build: {
      // The command line shares the main process's code and runs under plain Node.
      target: 'node20',
      minify: true,
      license,
      rolldownOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/cli/index.ts' },
        // As ES modules, each import of Electron or Node would load all that they export, at every launch.
        output: { format: 'cjs' },
      },
    },
  },
  preload: {
    define: { BRIDGE_COMMANDS: JSON.stringify(commandsOn('bridge')) },
    // A sandboxed preload must be one CommonJS file.
    build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } },
  },
  renderer: { plugins: [react()], build: { minify: true, license } },
});
