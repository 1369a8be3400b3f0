import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      // The command line shares the main process's code and runs under plain Node.
      target: 'node20',
      rolldownOptions: { input: { index: 'src/main/index.ts', cli: 'src/cli/index.ts' } },
    },
  },
  preload: {
    // A sandboxed preload must be one CommonJS file.
    build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } },
  },
  renderer: { plugins: [react()], build: { minify: true } },
});
