import type { Activity, GoalSummary, Reason } from './goal';

/** The one table of words for a goal's state. List, tray, notifications and command line all read it. */

export type Group = 'needs-you' | 'running' | 'waiting' | 'finished';
export type Tone = 'running' | 'attention' | 'failed' | 'done' | 'quiet';

export interface StatusWords {
  label: string;
  group: Group;
  tone: Tone;
  /** What is happening, and what comes next. */
  sentence: string;
}

export const GROUPS: Record<Group, string> = {
  'needs-you': 'Needs you',
  running: 'Running',
  waiting: 'Waiting',
  finished: 'Finished',
};

const words = (label: string, group: Group, tone: Tone, sentence: string): StatusWords => ({
  label,
  group,
  tone,
  sentence,
});
const paused = (sentence: string): StatusWords => words('Paused', 'needs-you', 'attention', sentence);
const failed = (label: string, sentence: string): StatusWords =>
  words(label, 'needs-you', 'failed', sentence);
const spent = (sentence: string): StatusWords => words('Out of budget', 'needs-you', 'attention', sentence);

const ACTIVITIES: Record<Activity['kind'], StatusWords> = {
  queued: words('Queued', 'waiting', 'quiet', 'It starts when its turn comes.'),
  working: words(
    'Working',
    'running',
    'running',
    'The agent is working. Its work is judged when the turn ends.',
  ),
  checking: words(
    'Checking',
    'running',
    'running',
    'Your checks and the guard are running. The verdict comes next.',
  ),
  auditing: words(
    'Auditing',
    'running',
    'running',
    'The evidence is being judged. Then the goal completes or goes on.',
  ),
  waiting: words('Waiting', 'waiting', 'quiet', 'It goes on by itself, and spends nothing until then.'),
  'needs-you': words('Needs you', 'needs-you', 'attention', 'It waits for your answer.'),
  offline: words(
    'Offline',
    'waiting',
    'failed',
    'OpenCode cannot be reached. The goal goes on once it is back.',
  ),
};

const REASONS: Record<Reason, StatusWords> = {
  user: words('Paused', 'waiting', 'quiet', 'You paused this goal. Resume it to prompt the agent again.'),
  stopped: paused('The turn was stopped in OpenCode. Resume to go on.'),
  restart: paused('Goalkeeper restarted, and is set to wait for you. Resume to go on.'),
  'plan-agent': paused('The session is on the plan agent. Switch agents in OpenCode, then resume.'),
  'other-supervisor': paused('Another supervisor drives this session. Take it over to go on here.'),
  'needs-input': words(
    'Needs input',
    'needs-you',
    'attention',
    'The agent cannot go on without you. Send it a message.',
  ),
  stalled: failed(
    'Stalled',
    'Three rounds in a row made no progress. Edit the goal or give a hint, then resume.',
  ),
  'round-limit': failed('Out of rounds', 'All its rounds are used. Resume to grant as many again.'),
  'provider-error': failed('Failed', 'An error keeps the agent from working. Mend the cause, then resume.'),
  'audit-unavailable': failed(
    'No auditor',
    'The work could not be judged. Choose another auditor, then resume.',
  ),
  'session-gone': failed('Session gone', 'Its session or folder no longer exists. The history is kept.'),
  tokens: spent('The token budget is spent. Raise it to resume.'),
  cost: spent('The cost budget is spent. Raise it to resume.'),
  time: spent('The working time is used up. Raise it to resume.'),
  'daily-cost': spent("Today's budget across all goals is spent. Raise it, or resume tomorrow."),
};

export const PROOFS: Record<NonNullable<GoalSummary['proof']>, string> = {
  checks: 'Proven by your checks.',
  inspected: 'A second agent inspected the files and could not refute it. No check ran.',
  'self-report': "Rests on the agent's own report. No check ran, and no files were inspected.",
};

export function describeStatus(
  goal: Pick<GoalSummary, 'status' | 'reason' | 'activity' | 'proof'>,
): StatusWords {
  if (goal.status === 'complete')
    return words('Complete', 'finished', 'done', PROOFS[goal.proof ?? 'self-report']);
  if (goal.reason) return REASONS[goal.reason];
  const activity = ACTIVITIES[goal.activity?.kind ?? 'queued'];
  return goal.activity?.why ? { ...activity, sentence: goal.activity.why } : activity;
}
