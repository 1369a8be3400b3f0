#!/usr/bin/env node
// CommonJS, like the built file: starting Node's loader for ES modules would slow every command.
const { existsSync } = require('node:fs');
const path = require('node:path');

const built = path.join(__dirname, '..', 'out', 'main', 'cli.cjs');
if (existsSync(built)) {
  require(built);
} else {
  console.error('Goalkeeper is not built yet. Run "npm run build" in its folder.');
  process.exitCode = 1;
}
