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

test('a plan with no heading is named by its first line, without the box', () => {
  expect(readPlan('- [ ] One\n- [ ] Two')?.title).toBe('One');
  expect(readPlan('Do these:\n- [ ] One\n\n## Notes')?.title).toBeNull();
});

test.each(['Fix a[ ] in b', '- One\n- Two', '```\n- [ ] Code\n```', '{"a":1}', '{"userStories":[]}'])(
  '%j is no plan',
  (text) => expect(readPlan(text)).toBeNull(),
);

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
  expect(() => readPlan(`{"userStories":${'['.repeat(99_000)}`)).toThrow(/list of stories/);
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
