import { clip, oneLine } from '../../../shared/format';
import type { ChangedFile } from '../../../shared/proof';
import { TO_RESOLVE } from '../../goals/files/landing-end';
import { isUndoneSince } from '../../goals/files/checkpoints';
import type { GoalRecord } from '../../goals/record/record';
import type { Redact } from '../../system/redact';

const LINE_CHARS = 72;
const MAX_ITEMS = 12;
const ITEM_CHARS = 300;
const VERBS = { added: 'Add', modified: 'Change', deleted: 'Delete', renamed: 'Rename' };

/** A commit message for when no model drafts one: the goal's title, the criteria that were met, and the checks that turned. */
export function proposeMessage(goal: GoalRecord, files: ChangedFile[], redact: Redact): string {
  const { brief, proving, state } = goal;
  const landed = goal.landings.at(-1);
  // After an earlier landing, only the new feedback needs describing.
  const asked = brief.feedback.slice(landed?.feedbackCount ?? Infinity)[0];
  const followUp = asked !== undefined && (isOneRequest(asked) ? asked : `Follow up: ${brief.title}`);
  const title = oneLine(redact(followUp || brief.title));
  const subject = subjectOf(title);
  const met = criteriaToName(goal)
    .filter(({ met: isMet }) => isMet)
    .map(({ text }) => oneLine(redact(text)))
    .filter((text) => asked === undefined && subjectOf(text) !== subject);
  const items = met.length > 0 ? met : files;
  const listed = items
    .slice(0, MAX_ITEMS)
    .map((item) => (typeof item === 'string' ? item : `${VERBS[item.change]} ${item.path}`))
    .map((item) => wrap(`- ${clip(item, ITEM_CHARS)}`, '  '));
  const isProven =
    state.status === 'complete' &&
    state.evidence.checks === 'turned' &&
    !isUndoneSince(goal, state.checkpointCount);
  const turned = brief.checks.filter(
    ({ command }) =>
      proving.firstRuns.some((run) => run.command === command && run.outcome === 'failed') &&
      (proving.review?.trials?.proven.includes(command) ?? true),
  );
  const commands = turned.map(({ command }) => `\n  ${clip(oneLine(redact(command)), 100)}`).join('');
  return [
    subject,
    title.length > subject.length + 1 && wrap(clip(title, ITEM_CHARS)),
    [...listed, ...(items.length > MAX_ITEMS ? [`- and ${items.length - MAX_ITEMS} more`] : [])].join('\n'),
    isProven && commands && `Failed before and passes now:${commands}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** And no pasted log, list of line comments or request to resolve a landing. */
const isOneRequest = (feedback: string): boolean =>
  feedback.length <= ITEM_CHARS && !feedback.trim().includes('\n') && !feedback.startsWith(TO_RESOLVE);

/** Without those that were met and only tell how the work went. */
export function criteriaToName({ brief }: GoalRecord): GoalRecord['brief']['criteria'] {
  const pasted = brief.feedback
    .filter((text) => !isOneRequest(text))
    .map((text) => oneLine(text).slice(0, ITEM_CHARS));
  return brief.criteria.filter(
    ({ met, text }) => !met || ![TO_RESOLVE, ...pasted].some((start) => text.startsWith(start)),
  );
}

function subjectOf(title: string): string {
  const [sentence = title] = title.split(/(?<=[^.\s]{3})[.!] (?=\p{Lu})/u);
  const plain = sentence.replace(/[.:]$/, '');
  return plain.length <= LINE_CHARS ? plain : clip(plain, LINE_CHARS + 1).replace(/[,;:]?\s+\S*$/, '');
}

export function wrap(text: string, indent = ''): string {
  const line = new RegExp(`\\S.{0,${LINE_CHARS - 1 - indent.length}}(?= |$)|\\S+`, 'g');
  return (text.match(line) ?? []).join(`\n${indent}`);
}

export const subjectLine = (message: string): string => message.split('\n')[0]?.trim() ?? '';
