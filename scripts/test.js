// npm test [-- LAYER...]: sets up what the tests need, then runs every layer, or the ones named.
import { install } from './prepare.js';
import { main, run, say } from './run.js';
import { requireSystemPackages, TEST_PACKAGES } from './system-packages.js';

const npm = (script, ...args) => ['npm', ['run', '--silent', script, '--', ...args]];

const LAYERS = {
  lint: npm('lint'),
  types: npm('typecheck'),
  build: npm('build', '--logLevel=warn'),
  unit: npm('test:unit'),
  opencode: npm('test:opencode'),
  property: npm('property'),
  chaos: npm('chaos', '--kills', '9', '--seed', 'ci', '--no-build'),
  eval: npm('eval', '--sample'),
  desktop: npm('test:desktop', '--grep-invert', 'every-screen'),
};

/** Stages run in turn, and the lanes of a stage side by side: the desktop's tests leave a core idle. */
const STAGES = [
  [['build']],
  [['lint', 'types', 'unit', 'property', 'eval', 'chaos', 'opencode'], ['desktop']],
];

/** So much of a failed layer's output is printed again at the end: a CI log may keep nothing else. */
const REPEATED_CHARACTERS = 5_000;

function chooseLayers(names) {
  const unknown = names.find((name) => !Object.hasOwn(LAYERS, name));
  if (unknown)
    throw new Error(`There is no layer "${unknown}". Choose from: ${Object.keys(LAYERS).join(', ')}.`);
  // Later layers run the built app, and must never test a stale one.
  const needsBuild = names.some((name) => ['opencode', 'chaos', 'desktop'].includes(name));
  return Object.keys(LAYERS).filter(
    (name) => names.length === 0 || names.includes(name) || (name === 'build' && needsBuild),
  );
}

async function runLayer(name) {
  say(`Layer: ${name}`);
  const startedMs = performance.now();
  let lastOutput = '';
  const onOutput = (text) => (lastOutput = (lastOutput + text).slice(-REPEATED_CHARACTERS));
  const code = await run(...LAYERS[name], { onOutput });
  const seconds = Math.round((performance.now() - startedMs) / 1000);
  say(`Layer ${name} took ${seconds} s.`);
  return { passed: code === 0, seconds, lastOutput };
}

function printSummary(results) {
  for (const [name, { passed, lastOutput }] of results)
    if (!passed) say(`Layer ${name} failed. The end of its output:\n${lastOutput}`);
  console.log();
  for (const name of Object.keys(LAYERS)) {
    const result = results.get(name);
    const outcome = result
      ? `${result.passed ? 'passed' : 'FAILED'} ${String(result.seconds).padStart(5)} s`
      : 'not run';
    console.log(`${name.padEnd(10)} ${outcome}`);
  }
  const failed = [...results.values()].filter(({ passed }) => !passed).length;
  const skipped = Object.keys(LAYERS).length - results.size;
  console.log(
    `\nLayers: ${results.size - failed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`,
  );
}

await main(async () => {
  const chosen = chooseLayers(process.argv.slice(2));
  let interrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (interrupted = true));
  await requireSystemPackages(TEST_PACKAGES);
  await install();

  const results = new Map();
  async function runLane(names) {
    for (const name of names.filter((each) => chosen.includes(each))) {
      if (interrupted || results.get('build')?.passed === false) return;
      results.set(name, await runLayer(name));
    }
  }
  for (const lanes of STAGES) await Promise.all(lanes.map(runLane));
  printSummary(results);
  return chosen.every((name) => results.get(name)?.passed) ? 0 : 1;
});
