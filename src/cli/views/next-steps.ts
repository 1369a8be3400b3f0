import type { Goal, Reason } from '../../shared/goal';
import type { PendingRequest } from '../../shared/request';
import { indent, lines, type Style } from './style';

const MESSAGE = 'message ID "your reply"';

const REMEDIES: Partial<Record<Reason, string>> = {
  'other-supervisor': 'take-over ID',
  'needs-input': MESSAGE,
  'audit-unavailable': 'resume ID --auditor PROVIDER/MODEL',
  'session-gone': 'clear ID',
  tokens: 'resume ID --tokens MORE',
  cost: 'resume ID --cost MORE',
  time: 'resume ID --time LONGER',
  'daily-cost': 'config set dailyCostBudget MORE',
};

/** The commands that move this goal on. */
export function nextSteps(goal: Goal, style: Style): string {
  const [request] = goal.activity?.requests ?? [];
  const vetoed = goal.review?.guard.findings.some(({ vetoes, accepted }) => vetoes && !accepted);
  const steps = [
    request && (request.kind === 'permission' ? 'answer ID --allow | --reject' : 'answer ID "your answer"'),
    goal.activity?.need === 'approval' && 'approve ID',
    goal.status !== 'complete' && vetoed && 'accept ID',
    goal.reason && (REMEDIES[goal.reason] ?? 'resume ID'),
    goal.status === 'complete' && 'report ID',
    goal.status === 'complete' && goal.worktree?.removed === false && 'worktree status ID',
  ];
  return lines(
    ...steps.map((step) => step && `${style.dim('→')} goalkeeper ${step.replace(' ID', ` ${goal.id}`)}`),
  );
}

export function requestLines(goal: Goal, style: Style): string {
  const requests = goal.activity?.requests ?? [];
  return lines(
    ...requests.map((request) => lines(requests.length > 1 && style.dim(request.id), asked(request))),
  );
}

function asked(request: PendingRequest): string {
  if (request.kind === 'permission')
    return lines(`The agent asks for permission: ${request.action}`, indent(lines(...request.resources)));
  return lines(
    ...request.questions.flatMap(({ text, options }) => [
      `The agent asks: ${text}`,
      ...options.map(({ label, description }) => `  - ${label}${description && `: ${description}`}`),
    ]),
  );
}
