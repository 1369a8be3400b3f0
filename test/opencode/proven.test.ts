import { describe } from 'vitest';
import { mainCases } from '../proof/main-cases';
import { useProofStage } from '../proof/stage';
import { versions } from '../support/opencode';

describe.concurrent.each(versions(2))('what "Proven" rests on, OpenCode %i', (major) => {
  mainCases(useProofStage(major));
});
