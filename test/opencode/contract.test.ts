import { describe } from 'vitest';
import { loopContract } from '../contract/loop-contract';
import { startRealHarness } from '../contract/real-harness';
import { Stage } from '../contract/stage';
import { VERSIONS } from '../support/opencode';

describe.each(VERSIONS)('OpenCode %i', (major) => {
  const stage = new Stage((model) => startRealHarness(major, model));
  loopContract(stage);
});
