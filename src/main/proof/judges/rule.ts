import { clip, oneLine } from '../../../shared/format';
import { finalReply } from '../../goals/observation';
import type { Evidence, Judge, Ruling } from '../prover';
import type { Redact } from '../redact';
import { presentEvidence } from './evidence';
import { AUDITOR_INSTRUCTIONS, VERIFIER_INSTRUCTIONS } from './instructions';
import { inKnownScripts } from './language';
import { parseVerdict } from './verdict';

const ROLES = {
  auditor: { system: AUDITOR_INSTRUCTIONS, tools: 'none', timeoutMs: 2 * 60_000 },
  verifier: { system: VERIFIER_INSTRUCTIONS, tools: 'read-only', timeoutMs: 10 * 60_000 },
} as const;

export async function rule(
  role: keyof typeof ROLES,
  evidence: Evidence,
  judge: Judge,
  redact: Redact,
): Promise<Ruling> {
  const prompt = presentEvidence(evidence, judge.contextTokens, redact);
  const { text, error } = await judge.ask({ ...ROLES[role], prompt });
  if (error) return { error };

  const parsed = parseVerdict(text, prompt);
  if (!parsed) {
    const said = text.trim() === '' ? 'Its reply was empty.' : `It said: ${clip(redact(oneLine(text)), 120)}`;
    const message = `The ${role} ${judge.model} gave no verdict of its own. ${said}`;
    return { error: { kind: 'other', cause: 'unknown', message, retryAt: null } };
  }
  const judgement = inKnownScripts(parsed, `${evidence.objective}\n${finalReply(evidence.messages)}`);
  // The verifier can only confirm or refute.
  const refutes = role === 'verifier' && judgement.verdict !== 'complete';
  return {
    judgement: { ...judgement, verdict: refutes ? 'continue' : judgement.verdict, model: judge.model },
  };
}
