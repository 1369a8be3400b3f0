import { clip, formatCost, formatTokens, oneLine } from '../../shared/format';
import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import type { Notice } from './notifier';

const TITLE_CHARS = 100;
const LINE_CHARS = 240;
const GOALS_NAMED = 4;

/** Control characters could end a header or an argument, or restyle a terminal. */
function line(text: string, maxChars: number): string {
  return clip(oneLine(text.toWellFormed().replace(/\p{Cc}/gu, ' ')), maxChars);
}

export function headline(goal: GoalSummary, maxChars = TITLE_CHARS): string {
  return line(`${describeStatus(goal).label}: ${goal.title}`, maxChars);
}

function spending({ rounds, usage, unpriced }: GoalSummary): string {
  const parts = [`${rounds} ${rounds === 1 ? 'round' : 'rounds'}`, `${formatTokens(usage.tokens)} tokens`];
  return [...parts, ...(unpriced ? [] : [formatCost(usage.cost)])].join(' · ');
}

function aboutOne(goal: GoalSummary): Notice {
  const { sentence } = describeStatus(goal);
  // An active goal's note is about its last round, not about what it needs now.
  const lines = goal.status === 'active' ? [sentence] : [goal.note, sentence, spending(goal)];
  const body = [...new Set(lines)].map((text) => line(text, LINE_CHARS)).filter(Boolean);
  return { title: headline(goal), body: body.join('\n'), goalId: goal.id };
}

function aboutSeveral(goals: GoalSummary[]): Notice {
  const complete = goals.filter((goal) => goal.status === 'complete');
  const needy = goals.filter((goal) => goal.status !== 'complete');
  const counts = [
    needy.length > 0 && `${needy.length} ${needy.length === 1 ? 'needs' : 'need'} you`,
    complete.length > 0 && `${complete.length} complete`,
  ];
  const lines = [...needy, ...complete].slice(0, GOALS_NAMED).map((goal) => headline(goal));
  if (goals.length > GOALS_NAMED) lines.push(`and ${goals.length - GOALS_NAMED} more`);
  return {
    title: `${goals.length} goals: ${counts.filter(Boolean).join(', ')}`,
    body: lines.join('\n'),
    goalId: null,
  };
}

export function noticeAbout(goals: GoalSummary[]): Notice {
  return goals.length === 1 && goals[0] ? aboutOne(goals[0]) : aboutSeveral(goals);
}

/** Linux's notification daemons read a body as markup. Titles, and other systems, take plain text. */
export function escapeBody(body: string, platform: NodeJS.Platform): string {
  if (platform === 'darwin' || platform === 'win32') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
