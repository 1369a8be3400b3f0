import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { fitToScreens, loadPlace } from './place';

const laptop = { x: 0, y: 25, width: 1280, height: 775 };
const monitor = { x: -2560, y: 0, width: 2560, height: 1440 };
const onMonitor = { x: -2000, y: 100, width: 1800, height: 1200, maximized: false };

it('keeps a place on a second screen only while that screen is attached', () => {
  expect(fitToScreens(onMonitor, [laptop, monitor])).toEqual(onMonitor);
  expect(fitToScreens(onMonitor, [laptop])).toBeNull();
});

it('shrinks a window to its screen, and drops one whose title bar is out of reach', () => {
  expect(fitToScreens({ ...onMonitor, x: 0 }, [laptop])).toMatchObject({ width: 1280, height: 775 });
  expect(fitToScreens({ ...onMonitor, x: 0, y: -300 }, [laptop])).toBeNull();
});

it.each(['', 'null', '{"x":1', '{"x":"1","y":2,"width":3,"height":4}'])(
  'ignores the damaged file %j',
  (text) => {
    const folder = mkdtempSync(join(tmpdir(), 'goalkeeper-place-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'place.json'), text);
    expect(loadPlace(join(folder, 'place.json'))).toBeNull();
  },
);
