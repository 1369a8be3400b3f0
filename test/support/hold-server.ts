import { startTestRuntime } from './runtime';

/** A Goalkeeper in a process of its own, for a test to kill. It opens the local OpenCode and prints its address. */
const runtime = await startTestRuntime({ dataDir: process.argv[2] });
console.log((await runtime.execute('reconnect', {})).url);
