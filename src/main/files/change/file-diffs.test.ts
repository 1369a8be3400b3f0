import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardedFolder } from '../../../../test/support/guarded-folder';

test('a diff is a patch that git applies, whatever the files are called', async () => {
  const files = {
    'a.txt': 'a\n',
    'old.txt': 'moved\n',
    'q"uo\tte': 'q\n',
    run: 'r\n',
    link: 'l\n',
    gone: 'g',
  };
  const { home, sh, begin } = guardedFolder(files);
  const goal = await begin();
  const work = `echo b >>a.txt; mv old.txt "né w.txt"; for q in q*; do echo r >>"$q"; done; chmod +x run; ln -sf a.txt link; rm gone; : >-empty`;
  const tree = await goal.does('agent', work);
  const diffs = await goal.stored.diff();
  expect(diffs.map(({ path, added, removed, omitted }) => [path, added, removed, omitted])).toEqual([
    ['-empty', 0, 0, null],
    ['a.txt', 1, 0, null],
    ['gone', 0, 1, null],
    ['link', 1, 1, null],
    ['né w.txt', 0, 0, null],
    ['q"uo\tte', 1, 0, null],
    ['run', 0, 0, null],
  ]);
  expect(await goal.stored.diff({ paths: ['old.txt', 'q"uo\tte'] })).toEqual(diffs.slice(4, 6));
  expect(await goal.stored.diff({ patches: false })).toEqual(diffs.map((one) => ({ ...one, patch: '' })));

  writeFileSync(join(home, 'patch'), diffs.map(({ patch }) => patch).join(''));
  sh('git reset -q --hard; git clean -qf; git apply ../patch');
  expect(await goal.take()).toBe(tree);
});

test('a round has its own diff, and whitespace can be ignored', async () => {
  const goal = await guardedFolder({ a: 'a\n', b: 'b\n' }).begin();
  await goal.does('agent', 'echo 1 >>a');
  await goal.does('person', 'echo mine >c');
  goal.nextRound();
  await goal.does('agent', 'echo 2 >>a');
  await goal.does('check', 'echo " b" >b');
  const counts = async (options: object) =>
    (await goal.stored.diff(options)).map(({ path, added }) => `${path} +${added}`);
  expect(await counts({ round: 1 })).toEqual(['a +1']);
  expect(await counts({ round: 2 })).toEqual(['a +1', 'b +1']);
  expect(await counts({ round: 3 })).toEqual([]);
  expect(await counts({ ignoreWhitespace: true })).toEqual(['a +2']);
});

test('a diff that is too large to read at once gives the same patches for its small files', async () => {
  const { write, begin } = guardedFolder({ 'old name.txt': 'kept\n'.repeat(20), 'a.js': 'one\n' });
  const goal = await begin();
  await goal.does('agent', 'mv "old name.txt" new.txt; echo two >>a.js');
  const small = await goal.stored.diff();
  write({ 'big.js': 'line\n'.repeat(100_000) });
  await goal.take();
  const [first, big, last] = await goal.stored.diff({ maxChars: 1000 });
  expect(small.map(({ patch }) => patch)).toEqual([
    expect.stringContaining('+two'),
    expect.stringContaining('rename from old name.txt'),
  ]);
  expect([first, last]).toEqual(small);
  expect(big).toMatchObject({ added: 100_000, omitted: 'too-large' });
});

test('secrets are masked or only named, and source comes before lock files within the bound', async () => {
  const { write, begin } = guardedFolder({ '.env.local': 'PIN=1234\nA=1\nB=2\n' });
  const goal = await begin();
  write({
    '.env': 'PIN=5678\n',
    '.env.example': 'PIN=\n',
    'a.lock': 'lock\n'.repeat(100),
    'huge.js': 'x'.repeat(50_000),
    'image.png': '\0',
    'z.js': `const key = 'ghp_${'a'.repeat(30)}';\n${'code\n'.repeat(150)}`,
  });
  await goal.does('agent', 'mv .env.local notes.txt');
  const diffs = await goal.stored.diff({ maxChars: 1600 });
  expect(Object.fromEntries(diffs.map(({ path, omitted }) => [path, omitted]))).toEqual({
    '.env': 'secret',
    '.env.example': null,
    'a.lock': 'too-large',
    'huge.js': 'too-large',
    'image.png': 'binary',
    'notes.txt': 'secret',
    'z.js': null,
  });
  const text = diffs.map(({ patch }) => patch).join('');
  expect(text).toContain("+const key = '[redacted]'");
  expect(text).not.toMatch(/PIN=\d/);
  expect(text.length).toBeLessThanOrEqual(1600);
});

test("a version is one file's alone, and changes with its name and its content, however large", async () => {
  const goal = await guardedFolder({ old: 'moved\n' }).begin();
  const versions = async () => (await goal.stored.diff({ patches: false })).map(({ version }) => version);
  await goal.does('agent', ': >one; : >two; mv old new; truncate -s 21M large');
  const first = await versions();
  await goal.does('agent', 'rm one two; mv new newer; truncate -s 22M large');
  expect(new Set([...first, ...(await versions())]).size).toBe(6);
});
