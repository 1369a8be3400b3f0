import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { runningGoal } from '../../../test/fake/goal';
import type { Review } from '../../shared/proof';
import type { TimelineEntry } from '../../shared/timeline';
import { redactorFor } from './redact';
import { writeReport } from './report';

/** A complete goal with `text` in every place that a person, a model or a tool writes. */
function reportWith(text: string) {
  const criteria = [{ text, met: true, evidence: text }];
  const review: Review = {
    at: 0,
    round: 2,
    checks: [{ command: text, outcome: 'passed', exitCode: 0, output: text, durationMs: 1200 }],
    guard: {
      state: 's',
      changedFiles: [{ path: text, change: 'renamed', from: text }],
      changedCount: 1,
      findings: [{ id: '1', kind: 'protected', path: text, detail: text, vetoes: true, accepted: true }],
      note: text,
    },
    audit: { verdict: 'complete', note: text, criteria, model: 'p/auditor' },
    verification: { verdict: 'complete', note: text, criteria, model: 'p/verifier' },
    verdict: 'complete',
    note: text,
  };
  const texts = { title: text, objective: text, note: text, protect: [text] };
  const goal = runningGoal({ ...texts, status: 'complete', proof: 'checks', rounds: 2, review });
  const entry = { at: 0, round: 1, spend: goal.spend };
  const timeline: TimelineEntry[] = [
    { ...entry, type: 'created', objective: `First: ${text}` },
    { ...entry, type: 'edited', fields: ['objective', 'checks'], objective: text },
    { ...entry, type: 'reviewed', review, reply: text },
  ];
  return writeReport(goal, timeline, redactorFor({ DEPLOY_TOKEN: 'plain_looking_value' }));
}

const tagsOf = (report: string) =>
  renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, report)).match(/<\w+/g);

test('the report says how the goal was proven, who judged, and what changed on the way', () => {
  const report = reportWith('words');
  const facts = ['Proven by your checks', 'Auditor: `p/auditor`', 'Verifier: `p/verifier`', 'First: words'];
  for (const fact of [
    ...facts,
    'Edited in round 1: checks',
    '| Yes | words | words |',
    'Accepted: `words`',
    '1 of 1 passed',
  ])
    expect(report).toContain(fact);
});

test.each([
  'a | b \\| c\n\n# Heading\n- item\n---',
  '```\n# out\n````\n` `` x',
  '</details><img src=x> ![i](x) [l](x) **b** _i_ ~~s~~ <!--',
])("nobody's text changes its structure: %j", (text) => {
  expect(tagsOf(reportWith(text))).toEqual(tagsOf(reportWith('words')));
});

test.each([
  ['plain_looking_value', 'looking'],
  [`ghp_${'a1'.repeat(18)}`, 'a1a1'],
  ['postgres://me:hunter2@db/x', 'hunter2'],
  ['Authorization: Bearer abcdef123456', 'abcdef'],
  ['DB_PASSWORD="correct-horse"', 'horse'],
  ['-----BEGIN RSA PRIVATE KEY-----\nMIIEow', 'MIIE'],
  ['\u001B[2Jcleared', '\u001B'],
])('%j does not reach the report', (text, telltale) => {
  expect(reportWith(text)).not.toContain(telltale);
});
