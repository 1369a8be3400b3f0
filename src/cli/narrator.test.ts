import { expect, onTestFinished, test, vi } from 'vitest';
import { runningGoal, step, view } from '../../test/fake/goal';
import { Narrator } from './narrator';
import { toolLine } from './views/progress';

test("a round's tool calls wait until the round is counted", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const prompt = {
    kind: 'prompt',
    id: 'msg_2',
    at: 1,
    author: 'goalkeeper',
    text: '[Goalkeeper round 2] Go on.',
  };
  const live = [step('msg_1', '', 'first.txt'), prompt, step('msg_3', '', 'second.txt')];
  const told: string[] = [];
  const output = { progress: (value, shownBy) => shownBy === toolLine && told.push(value.summary) };
  const narrator = new Narrator(output as never, 'goal1');
  const tellAt = (rounds: number) => {
    vi.advanceTimersByTime(3_000);
    const execute = async (name) => (name === 'getLive' ? live : []);
    return narrator.tell(execute as never, view(runningGoal({}, { progress: { rounds } })));
  };

  await tellAt(1);
  expect(told).toEqual(['first.txt']);
  await tellAt(2);
  expect(told).toEqual(['first.txt', 'second.txt']);
});
