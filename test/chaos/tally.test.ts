import { expect, test } from 'vitest';
import { tally, type Sighting } from './tally';

const user = (text: string) => ({ role: 'user', text });
const one = user('Do it.\n\n[Goalkeeper round 1]');
const two = user('[Goalkeeper round 2] Go on.');
const continued = user('[Goalkeeper round 1, continued] Go on.');
const resumed = user('The server restarted while you were working.');
const reply = { role: 'assistant', text: 'Finished.' };

const saw = (messages: Sighting['messages'], rest: Partial<Sighting> = {}) => ({
  messages,
  overlapped: false,
  serverKills: 0,
  finished: true,
  ...rest,
});
const cut = saw([one], { finished: false });

test.each([
  ['two clean rounds', 2, [saw([one]), saw([one, reply, two])], [], []],
  ['a round continued after a kill', 1, [cut, saw([one, continued], { serverKills: 1 })], [], []],
  ['a prompt that is stored twice', 1, [saw([one]), saw([one, reply, one])], [1], []],
  ['one prompt that runs twice', 1, [cut, saw([one], { serverKills: 1 })], [1], []],
  ['two turns at once', 1, [cut, saw([one, reply], { overlapped: true })], [1], []],
  ['a continuation with no kill', 1, [saw([one]), saw([one, reply, continued])], [1], []],
  [
    'a prompt on top of a resumed turn',
    1,
    [cut, saw([one, resumed, continued], { serverKills: 1 })],
    [1],
    [],
  ],
  ['a round that is not counted', 1, [saw([one]), saw([one, reply, two])], [2], []],
  ['a round that is charged and never sent', 2, [saw([one])], [], [2]],
  ['a cut round that is passed over', 2, [cut, saw([one, two], { serverKills: 1 })], [], [1]],
  ['a continuation whose prompt never came', 1, [saw([continued], { serverKills: 1 })], [], [1]],
])('the chaos count of %s', (_, rounds, sightings, doubled, lost) => {
  const result = tally({ sightings, rounds, complete: true, serverKillsBefore: 0 });
  expect([[...result.doubled.keys()], [...result.lost.keys()]]).toEqual([doubled, lost]);
});
