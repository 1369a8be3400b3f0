import { Refusal } from '../../shared/errors';
import type { Judgement } from '../../shared/proof';
import type { Message, ProviderError, SessionMember } from '../../shared/session';
import { standingClaim } from '../goals/claim';
import { changed, refOf, withLoop, type GoalRecord } from '../goals/record';
import { withActivity } from '../goals/status';
import { vetoOf, type Findings } from '../goals/verdict';
import { OpenCodeError } from '../opencode/api';
import type { Link } from '../opencode/link';
import type { Evidence, Ruling } from '../proof/prover';
import { sleep } from '../system/clock';
import { Bench } from './judges';
import type { LoopParts, Pass } from './pass';
import { workspaceOf } from './workspace';

const SECOND_TRY_MS = 2_000;

export type Reviewed = { used: SessionMember[] } & ({ findings: Findings } | { error: ProviderError });

export function auditorOf(goal: GoalRecord, { settings }: LoopParts): string | null {
  return goal.auditor ?? settings.get().auditor;
}

/** Runs the checks, the guard and the judges on a finished turn. It settles nothing. */
export async function review(pass: Pass, link: Link, messages: Message[]): Promise<Reviewed> {
  const { prover } = pass.parts;
  const [measured, todos, catalog] = await Promise.all([
    measure(pass, link),
    link.opencode.todos(refOf(pass.goal)),
    pass.catalog(link),
  ]);
  const findings: Findings = { ...measured, audit: null, verification: null };
  const chosen = auditorOf(pass.goal, pass.parts);
  if (chosen === 'off') return { findings, used: [] };

  const bench = new Bench(pass, link, catalog);
  const { used } = bench;
  let auditor;
  try {
    auditor = bench.judge(prover.chooseAuditor(catalog, chosen, pass.goal.model));
  } catch (error) {
    if (error instanceof Refusal)
      return {
        used,
        error: { kind: 'fatal', cause: 'model-missing', message: error.message, retryAt: null },
      };
    throw error;
  }
  pass.commit(changed(withActivity(pass.goal, { kind: 'auditing' })));
  const distilled = pass.goal.loop.distilled ?? (await prover.fitObjective(pass.goal.objective, auditor));
  const { objective, loop, model } = pass.commit(changed(withLoop(pass.goal, { distilled })));
  const evidence: Evidence = {
    ...measured,
    objective: distilled ?? objective,
    messages,
    todos,
    claim: standingClaim(loop, messages),
    refuted: loop.refuted,
  };

  const audit = await rule(pass, auditor.model, () => prover.audit(evidence, auditor));
  if ('error' in audit) return { used, ...audit };
  findings.audit = audit.judgement;
  if (!needsVerifier(pass, audit.judgement, findings)) return { used, findings };

  const verification = await rule(pass, model, () => prover.verify(evidence, bench.judge(model)));
  if ('error' in verification) return { used, ...verification };
  return { used, findings: { ...findings, verification: verification.judgement } };
}

/** The guard comes last, so that it sees what the checks ran on and what they left. */
async function measure(pass: Pass, link: Link): Promise<Pick<Findings, 'checks' | 'guard'>> {
  const { prover } = pass.parts;
  const checks = await prover.runChecks(workspaceOf(pass.goal, link), pass.signal);
  const { goal } = pass;
  if (!goal.loop.baseline) throw new Error('The goal has no snapshot of its start.');
  return { checks, guard: await prover.inspect(workspaceOf(goal, link), goal.loop.baseline, pass.signal) };
}

function needsVerifier(pass: Pass, audit: Judgement, findings: Findings): boolean {
  return (
    audit.verdict === 'complete' &&
    findings.checks.length === 0 &&
    !vetoOf(findings) &&
    pass.parts.settings.get().verifier
  );
}

/** An outage is waited out by the caller. Any other failure gets one more try. */
async function rule(pass: Pass, model: string, attempt: () => Promise<Ruling>): Promise<Ruling> {
  const first = await attempt().catch(refusalAsRuling);
  if ('judgement' in first || first.error.kind === 'transient') return first;
  await sleep(pass.parts.clock, SECOND_TRY_MS, pass.signal);
  const second = await attempt().catch(refusalAsRuling);
  if ('judgement' in second || second.error.kind === 'transient') return second;
  const message = `${model} gave no verdict in two tries: ${second.error.message} Choose another with the "auditor" setting.`;
  return { error: { ...second.error, message } };
}

/** Left to fail the look, a judge that OpenCode refuses would have the checks run again and again. */
function refusalAsRuling(error: unknown): Ruling {
  if (!(error instanceof OpenCodeError) || error.kind !== 'refused') throw error;
  return { error: { kind: 'other', cause: 'unknown', message: error.message, retryAt: null } };
}
