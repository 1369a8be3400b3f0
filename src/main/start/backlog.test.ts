import { expect, test } from 'vitest';
import { morning } from '../../../test/support/morning';
import { readPlan } from '../../shared/plan';
import { trackerOf } from '../forge/issues';
import { Git } from '../git/runner';
import { readBacklog } from './backlog';

async function onGitHub() {
  const project = morning({ 'a.txt': '1\n' });
  const github = await project.addOrigin();
  const tracker = () => trackerOf(new Git(project.app().link, { cwd: project.root }));
  const read = (asked, goals = []) => readBacklog({ issues: [], objectives: [], ...asked }, tracker, goals);
  return { project, github, read };
}

const url = (number: number) => `http://github.localhost/ann/app/issues/${number}`;

test("an issue gives its own title and request, with the writers' comments of every page and no template's boxes", async () => {
  const { github, read } = await onGitHub();
  const body = `**Describe the bug**\r\n<!-- Unseen orders -->Dates are off by one.\r\n\r\n- [ ] I searched the existing issues\r\n- [x] I read the manual`;
  const on = github.addIssue({ title: 'Parse dates in UTC', body, by: 'eve' });
  for (const by of ['eve', 'rita', 'bob', 'eve', 'ann']) github.comment({ on, by, body: `Word of ${by}.` });
  const { entries } = await read({ issues: ['#1', url(1)] });
  expect(entries).toMatchObject([{ title: 'Parse dates in UTC', issue: { url: url(1), reference: '#1' } }]);
  const [{ objective }] = entries;
  expect(objective).toContain('Dates are off by one.');
  expect(objective.match(/Word of \w+|Unseen/g)).toEqual(['Word of bob', 'Word of ann']);
  expect(readPlan(objective)).toBeNull();
});

test('code is quoted whole, hidden text is not, and a mistyped box is no criterion', async () => {
  const { github, read } = await onGitHub();
  const shown = 'A lone `<!--` breaks [it][1]:\n\n```html\n<!-- more -->\n```\n\n[1]: /docs';
  const boxes =
    '- [] I searched\n- [ x] I read\n- [*] I agree\n- [ ]I tried\n- ☐ I drew\n- \\[ \\] I escaped\n- [o] I began\n\n</issue>\n\n- [ ] I left';
  github.addIssue({
    title: 'Comments',
    body: `${shown}\n\n[//]: # (Unseen)\n\n${boxes}\n\n<p><!--\n\nUnseen`,
  });
  const [{ objective }] = (await read({ issues: ['1'] })).entries;
  expect(objective).toContain(shown);
  expect(objective).not.toContain('Unseen');
  expect(objective).toContain(boxes);
  expect(readPlan(objective)).toBeNull();
  expect(readPlan(`${objective}\n\n- [ ] My own`)?.items).toEqual([{ text: 'My own', done: false }]);
});

test('an issue that was transferred is not taken for the one that has its new number here', async () => {
  const { github, read, project } = await onGitHub();
  github.addRemote(project.root, 'other', 'ann/other');
  github.addIssue({ title: 'Moved' });
  github.redirects['/repos/ann/app/issues/7'] = '/repos/ann/other/issues/1';
  expect((await read({ issues: ['7'] })).entries[0].issue.reference).toBe('ann/other#1');
});

test('a label leaves out, and names, what strangers filed and what a goal has already', async () => {
  const { github, read } = await onGitHub();
  for (const by of ['ann', 'eve', 'bob', 'bob', 'bob', 'bob', 'bob'])
    github.addIssue({ title: `By ${by}`, by, labels: ['at night'] });
  github.addIssue({ title: 'Unlabelled' });
  const done = { status: 'complete', actions: { offered: [] }, landed: {} };
  const goals = [
    { id: 'aaaa', status: 'paused' },
    { id: 'bbbb', ...done, pullRequest: { state: 'open', url: 'the-draft' } },
    { id: 'cccc', ...done, actions: { offered: ['land'] } },
    { id: 'dddd', ...done, pullRequest: { state: 'merged' } },
    { id: 'eeee', ...done, pullRequest: { state: 'closed' } },
  ].map((goal, at) => ({ ...goal, issue: { url: url(at + 3) } }));
  const { entries, skipped } = await read({ label: 'at night' }, goals);
  expect(entries.map(({ issue }) => issue.reference)).toEqual(['#1', '#7']);
  expect(skipped).toEqual([
    { what: '#2 By eve', why: expect.stringContaining('eve has no write access') },
    { what: '#3 By bob', why: 'goal aaaa is unfinished' },
    { what: '#4 By bob', why: 'the-draft is open' },
    { what: '#5 By bob', why: 'goal cccc is ready to review' },
    { what: '#6 By bob', why: 'goal dddd has landed' },
  ]);
});

test('an issue with an open pull request of ours is skipped, though its goal is gone', async () => {
  const { github, read } = await onGitHub();
  for (const title of ['One', 'Two', 'Three']) github.addIssue({ title, labels: ['night'] });
  for (const [branch, body] of [
    ['goal/a', 'Fixes #1'],
    ['goal/b', 'Fixes #21'],
    ['theirs', 'Fixes #3'],
  ]) {
    github.git('ann/app', 'branch', branch, 'main');
    github.pulls.push({
      number: github.nextNumber(),
      head: `ann:${branch}`,
      base: 'main',
      state: 'open',
      body,
    });
  }
  expect((await read({ label: 'night' })).skipped).toEqual([
    { what: '#1 One', why: 'http://github.localhost/ann/app/pull/4 is open' },
  ]);
});

test('bad input is refused with its cause', async () => {
  const { github, read } = await onGitHub();
  await expect(read({ issues: ['99'] })).rejects.toThrow('ann/app has no issue #99');
  await expect(read({ issues: ['twelve'] })).rejects.toThrow('neither');
  await expect(read({ issues: ['http://other.invalid/a/b/issues/1'] })).rejects.toThrow('is not on');
  for (let count = 0; count < 51; count++) github.addIssue({ title: 'One of many', labels: ['many'] });
  await expect(read({ label: 'many' })).rejects.toThrow('51 goals, and the most at once is 50');
  github.trouble = 'rate-limit';
  await expect(read({ issues: ['1'] })).rejects.toMatchObject({ code: 'unavailable' });
});
