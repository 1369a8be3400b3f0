import { AUDITOR_ROLE, VERIFIER_ROLE } from '../../src/main/proof/roles';
import type { ModelRequest } from '../../src/sample/scripted-model';

/** A judge's reply. `more` is its note, or any other fields. */
export const verdict = (kind: string, more: string | object = {}) =>
  JSON.stringify({
    verdict: kind,
    note: `Judged ${kind}.`,
    ...(typeof more === 'string' ? { note: more } : more),
  });

/** 0 for a turn that Goalkeeper did not prompt. */
export const roundOf = ({ lastUser }: ModelRequest) =>
  Number(/\[Goalkeeper round (\d+)/.exec(lastUser)?.[1] ?? 0);

export const isJudge = ({ system }: ModelRequest) =>
  system.includes(AUDITOR_ROLE) || system.includes(VERIFIER_ROLE);
