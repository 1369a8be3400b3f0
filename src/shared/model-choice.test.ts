import { expect, test } from 'vitest';
import type { Catalog, ModelInfo } from './catalog';
import { automaticAuditor, defaultWorker } from './model-choice';
import { modelWarnings } from './model-warnings';

const model = (name: string, price: number, rest: Partial<ModelInfo> = {}): ModelInfo => ({
  name,
  label: name,
  provider: name.split('/')[0],
  family: null,
  releaseDate: null,
  contextTokens: null,
  priced: price > 0,
  price: { input: price, output: price * 5 },
  variants: [],
  ...rest,
});

const models = [
  model('opencode/pickle', 0, { releaseDate: '2026-12-01' }),
  model('groq/whisper', 1, { releaseDate: '2026-11-01', lacks: 'text' }),
  model('anthropic/haiku', 1, { releaseDate: '2026-10-01' }),
  model('anthropic/sonnet', 3, { releaseDate: '2026-09-01' }),
  model('openai/subscribed', 0),
];
const catalog = (smallModel: string | null = null) => ({ models, smallModel }) as Catalog;

test('the default worker is the last used one that can work, else the newest full-size one', () => {
  expect(defaultWorker(models, ['groq/whisper', 'gone/model', 'anthropic/haiku'])).toBe('anthropic/haiku');
  expect(defaultWorker(models, [])).toBe('anthropic/sonnet');
  expect(defaultWorker(models.slice(0, 2), [])).toBe('opencode/pickle');
  expect(defaultWorker(models.slice(1, 2), [])).toBeNull();
});

test("OpenCode's small model is passed over where it is dearer, on the free tier, or cannot work", () => {
  expect(automaticAuditor(catalog('anthropic/haiku'), 'openai/subscribed')).toBe('openai/subscribed');
  expect(automaticAuditor(catalog('opencode/pickle'), 'anthropic/sonnet')).toBe('anthropic/haiku');
  expect(automaticAuditor(catalog('groq/whisper'), 'anthropic/sonnet')).toBe('anthropic/haiku');
});

test.each([
  ['anthropic/sonnet', null, 5, []],
  ['openai/subscribed', null, null, []],
  ['openai/subscribed', null, 5, [/daily cost budget does not count openai\/subscribed:/]],
  ['anthropic/sonnet', 'openai/subscribed', 5, [/does not count openai\/subscribed:/]],
  ['opencode/pickle', null, 5, [/free tier, which refuses/]],
  ['anthropic/sonnet', 'opencode/pickle', null, [/free tier, which refuses/]],
  ['opencode/pickle', 'off', null, [/your checks decide/]],
  ['opencode/pickle', 'anthropic/haiku', null, [/refuses the verifier/]],
])(
  'warnings for %s with the auditor %s and a daily budget of %s',
  (worker, auditor, dailyCostBudget, said) => {
    expect(modelWarnings(catalog(), { model: worker, auditor, dailyCostBudget })).toEqual(
      said.map((pattern) => expect.stringMatching(pattern)),
    );
  },
);
