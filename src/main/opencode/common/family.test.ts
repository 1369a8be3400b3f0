import { expect, test } from 'vitest';
import { Families, type SessionRow } from './family';

function setUp(tree: Record<string, SessionRow[]>) {
  const families = new Families();
  return async (...busy: string[]) => {
    const listed: string[] = [];
    const childrenOf = async (id: string) => {
      listed.push(id);
      return tree[id] ?? [];
    };
    const members = await families.descendants('root', { busy: new Set(busy), childrenOf });
    return { listed, members };
  };
}

const row = (id: string, updated = 1): SessionRow => ({ id, time: { updated } });

test('a hundred finished sub-agents cost one request after the first read', async () => {
  const read = setUp({
    root: Array.from({ length: 100 }, (_, index) => row(`child${index}`)),
    child7: [row('deep')],
  });
  const first = await read();
  expect(first.members).toHaveLength(101);
  expect(await read()).toEqual({ listed: ['root'], members: first.members });
});

test('a branch is read again while any of it works, once more when it stops, and after a turn that was missed', async () => {
  const tree = { root: [row('child'), row('other')], child: [row('deep')] };
  const read = setUp(tree);
  await read();
  expect((await read('deep')).members).toContainEqual(expect.objectContaining({ id: 'deep', busy: true }));
  expect((await read()).listed).toEqual(['root', 'child', 'deep']);

  tree.root[0] = row('child', 2);
  tree.child.push(row('new'));
  expect((await read()).members.map(({ id }) => id)).toEqual(['child', 'deep', 'new', 'other']);
});
