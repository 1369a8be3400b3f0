import { expect, test } from 'vitest';
import { LIMITS } from './limits';
import { readPlan } from './plan';

const itemsOf = (text: string) => readPlan(text)?.items.map((one) => `${one.done ? '+' : '-'}${one.text}`);

const PLAN = `# Release 2

- [ ] Fix \`src/__init__.py\`
  on both platforms
  * [x] Nested
\t+ [ ] Under a tab
- No box
- [x](https://example.invalid) is a link
- [ ]

1. [X] First
2) [ ] Second

\`\`\`md
- [ ] In a fence
\`\`\`

    - [ ] Indented code

<!--
- [ ] In a comment
-->
`;

test.each([
  PLAN,
  PLAN.replace('- [ ] Fix', '\u001B[32m- [ ] Fix\u001B[0m'),
  `\uFEFF${PLAN.replaceAll('\n', '\r\n')}`,
  PLAN.replaceAll('[ ] ', '[\u00A0]\u00A0'),
])('checkboxes are read as people write them (%#)', (text) => {
  expect(readPlan(text)?.title).toBe('Release 2');
  expect(itemsOf(text)).toEqual([
    '-Fix `src/__init__.py` on both platforms',
    '+Nested',
    '-Under a tab',
    '+First',
    '-Second',
  ]);
});

test.each([
  ['```markdown\n# Plan\n- [ ] One\n```\n', '-One'],
  ['- \\[ \\] One', '-One'],
  ['- [ ][P] One', '-[P] One'],
  ['- ☐ One', '-One'],
  ['- ☑️ One', '+One'],
])('%j has its item', (text, item) => expect(itemsOf(text)).toEqual([item]));

test('a plan with no heading is named by its first line, without the box', () => {
  expect(readPlan('- [ ] One\n- [ ] Two')?.title).toBe('One');
  expect(readPlan('Do these:\n- [ ] One\n\n## Notes')?.title).toBeNull();
});

test.each([
  'Fix a[ ] in b',
  '- One\n- Two',
  '```\n- [ ] Code\n```',
  '{"a":1} is refused. Fix it',
  '{"userStories":[]}',
])('%j is no plan', (text) => expect(readPlan(text)).toBeNull());

test('stories are items, and the title is the best that the file has', () => {
  const userStories = [
    { id: 'US-1', title: 'Store it', acceptanceCriteria: ['A column', 'Types pass'], passes: true },
    { title: 'Show it', passes: 'false' },
  ];
  const json = (more: object) => JSON.stringify({ ...more, userStories }, null, 2);
  expect(itemsOf(json({}))).toEqual(['+US-1: Store it (A column; Types pass)', '-Show it']);
  for (const saved of [`// Plan\n${json({})}`, `\`\`\`json\n${json({})}\n\`\`\`\n`])
    expect(itemsOf(saved)).toEqual(itemsOf(json({})));
  const files = [{ project: 'App', description: 'Task priorities. Three levels.' }, { project: 'App' }, {}];
  expect(files.map((more) => readPlan(json(more))?.title)).toEqual(['Task priorities', 'App', 'Store it']);
});

test('a broken list of stories is refused with its place and cause', () => {
  expect(() => readPlan('{\n"userStories": [\n{"title": "a"} {}]}')).toThrow('Line 3: comma expected');
  expect(() => readPlan('{"userStories":[{}]}')).toThrow('userStories[0].title: A story needs a title.');
  expect(() => readPlan(`{"userStories":${'['.repeat(99_000)}`)).toThrow(/^The plan is/);
});

test('a plan is read up to its limits, at any depth, and refused past them', () => {
  const plan = (count: number) => '- [ ] Item\n'.repeat(count);
  expect(itemsOf(plan(LIMITS.planItems))).toHaveLength(LIMITS.planItems);
  expect(() => readPlan(plan(LIMITS.planItems + 1))).toThrow(`the most is ${LIMITS.planItems}`);
  expect(() => readPlan(plan(9000))).toThrow(`over ${LIMITS.planLines} lines`);
  const deep = Array.from({ length: 200 }, (_, n) => `${'  '.repeat(n)}- [ ] Item`).join('\n');
  expect(itemsOf(deep)).toHaveLength(200);
  for (const unit of ['>', '- ', '*a_ ', '[', '\n'])
    expect(itemsOf(`- [ ] Item\n\n${unit.repeat(99_000 / unit.length)}`)).toEqual(['-Item']);
});

const KIRO = `# Implementation Plan: Wish lists

- [x] 1. Add the table
  - _Requirements: 1.1_
- [-] 2. Build the service
  - [~] 2.1 Add an entry


    - Refuse a duplicate
  - [ ]* 2.2 Write property tests
    - [ ] For the order
  - [ ]\\* 2.3 Write unit tests
  - [x]* 2.4 Write a smoke test
- [ ]**3. Share a list**
`;

test.each([KIRO, KIRO.replaceAll('\n', '\r\n')])(
  "Kiro's tasks under way are open, and optional ones are named (%#)",
  (text) => {
    expect(itemsOf(text)).toEqual([
      '+1. Add the table',
      '-2. Build the service',
      '-2.1 Add an entry',
      '+2.4 Write a smoke test',
      '-**3. Share a list**',
    ]);
    expect(readPlan(text)?.warnings).toEqual([
      'The checklist leaves out what the plan marks as optional: "2.2 Write property tests", "For the order", "2.3 Write unit tests".',
    ]);
  },
);

test("spec-kit's front matter is no title, and its labels are no boxes", () => {
  const text =
    '---\n\ndescription: "Tasks"\n---\n\n# Tasks: Albums\n\n- [X] T001 Set up\n- [ ] T002 [P] [US1] Sort\n\n## Notes\n\n- [P] means parallel\n- [1] A source\n';
  expect(readPlan(text)).toMatchObject({ title: 'Tasks: Albums', warnings: [] });
  expect(itemsOf(text)).toEqual(['+T001 Set up', '-T002 [P] [US1] Sort']);
  expect(itemsOf('---\n- [ ] Between rules\n---\n- [ ] After')).toHaveLength(2);
});

test('an unknown mark is open among boxes, and is named anywhere else', () => {
  const text = '- [o] One\n- [x] Two\n  - [=] Nested\n- [🚧] Three\n- [WIP] Four\n- [a](link) Note';
  expect(itemsOf(text)).toEqual(['-One', '+Two', '-Three']);
  expect(readPlan(text)?.warnings).toEqual([expect.stringContaining(': "[=] Nested", "[WIP] Four".')]);
  expect(readPlan('- [o] Alone')).toMatchObject({ items: [], warnings: [expect.stringContaining('Alone')] });
});

test("OpenSpec's first section is no title", () => {
  const text = '## 1. Implementation\n- [ ] 1.1 Add one-time codes\n\n## 2. Docs\n- [ ] 2.1 Describe them';
  expect([readPlan(text)?.title, itemsOf(text)?.length]).toEqual(['Add one-time codes', 2]);
});

test.each([
  '### [ ] Stray',
  '[ ] Stray',
  '| 1 | [ ] | Stray |',
  'Text\n\n    - [ ] Stray',
  '<details>\n- [ ] Stray',
  '☐ Stray',
  '- T1 [ ] Stray',
  '```sh\nnever closed\n\n- [ ] Stray',
  '<!-- never closed\n\n- [ ] Stray',
])('the box of %j is not dropped in silence', (text) =>
  expect(readPlan(`# Plan\n\n${text}`)?.warnings).toEqual([expect.stringContaining('Stray')]),
);

test("Taskmaster's open tasks are items, with or without tags", () => {
  const subtasks = [
    { id: 1, title: 'Parse', status: 'done' },
    { id: 2, title: 'Check', status: 'review' },
  ];
  const tasks = [
    { id: 1, title: 'Set up', status: 'done', subtasks: [] },
    { id: 2, title: 'Import', description: 'From CSV', status: 'in-progress', subtasks },
    { id: 3, title: 'Export', status: 'deferred', subtasks: [{ id: 1, title: 'As PDF', status: 'pending' }] },
  ];
  const list = { tasks, metadata: { description: 'Tasks for master context' } };
  for (const file of [{ tasks }, { master: list }, { master: { tasks: [] }, feature: list }]) {
    const json = JSON.stringify(file, null, 2);
    expect(itemsOf(json)).toEqual(['+1: Set up', '-2: Import (From CSV)', '+2.1: Parse', '-2.2: Check']);
    expect(readPlan(json)).toMatchObject({
      title: 'Import',
      warnings: [expect.stringContaining('"3: Export", "3.1: As PDF"')],
    });
  }
  expect(readPlan(JSON.stringify({ next: list, master: list }))?.warnings[1]).toContain(
    'but "master": "next"',
  );
  expect(() => readPlan('{"tasks": [\n{"title": "a"} {}]}')).toThrow('Line 2: comma expected');
});

test.each([
  ['{"name": "Billing", "steps": ["a"]}', 'Billing'],
  ['[{"description": "Send \\"paid\\" mails"}]', 'Send "paid" mails'],
  ['{"tasks": [{"label": "build"}]}', 'A plan in JSON'],
])('%s is of no known shape, and gets a warning and a title', (json, title) =>
  expect(readPlan(json)).toEqual({ title, items: [], warnings: [expect.stringContaining('is JSON, but')] }),
);

test('items in the front matter are not dropped in silence', () => {
  const plan =
    '---\r\nname: Export\r\ntodos:\r\n  - id: csv\r\n    content: Write CSV\r\n---\r\n\r\n# Export';
  expect(readPlan(plan)?.warnings).toEqual([expect.stringContaining('front matter')]);
});
