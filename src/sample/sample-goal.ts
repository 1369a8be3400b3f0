import type { Services } from '../main/control/services';
import { SAMPLE_CONNECTION } from '../shared/connection';
import type { Goal } from '../shared/goal';
import { BENCH_FILE, METRIC_FILES, METRIC_OBJECTIVE, METRIC_TEST_FILE } from './metric-sample';
import { MODELS } from './offline-opencode';
import { createSampleProject, prepareNode, prepareTestCommand, TEST_FILE } from './sample-project';

const OBJECTIVE = `Sample with a scripted model: make the failing tests pass.

The model's replies are a script, and cost nothing. OpenCode, the repository, the edits and the check are real.`;

/** Starts a goal that needs no key and no network. None of the person's defaults apply to it. */
export async function startSampleGoal(
  services: Pick<Services, 'folder' | 'env' | 'localShell' | 'execute'>,
  withMetric = false,
): Promise<Goal> {
  const root = services.folder.path('sample');
  const terms = withMetric
    ? {
        objective: METRIC_OBJECTIVE,
        protect: [METRIC_TEST_FILE, BENCH_FILE],
        metric: {
          command: `${prepareNode(root, services.env)} ${BENCH_FILE}`,
          better: 'lower',
          target: { kind: 'percent', percent: 90 },
        } as const,
      }
    : { objective: OBJECTIVE, protect: [TEST_FILE] };
  return services.execute('startGoal', {
    connectionId: SAMPLE_CONNECTION,
    directory: await createSampleProject(root, services.localShell, withMetric ? METRIC_FILES : undefined),
    ...terms,
    checks: [{ command: prepareTestCommand(root, services.env) }],
    // No price, so that made-up dollars never count against a real daily budget.
    model: MODELS.unpriced,
    auditor: MODELS.unpriced,
    autoContinue: true,
    limits: { maxRounds: 5, tokens: null, cost: null, timeMs: null },
  });
}
