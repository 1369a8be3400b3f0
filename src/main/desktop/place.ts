import { readFileSync, writeFileSync } from 'node:fs';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Place extends Rectangle {
  maximized: boolean;
}

/** This much of the title bar must be on a screen, for the window to be dragged by it. */
const GRIP_PX = 40;

/** A plain file, since it is read before the stores are loaded and is no loss if damaged. */
export function loadPlace(path: string): Place | null {
  try {
    const { x, y, width, height, maximized } = JSON.parse(readFileSync(path, 'utf8')) as Place;
    const isWhole = [x, y, width, height].every(Number.isSafeInteger);
    return isWhole ? { x, y, width, height, maximized: maximized === true } : null;
  } catch {
    return null;
  }
}

export function savePlace(path: string, place: Place): void {
  try {
    writeFileSync(path, JSON.stringify(place));
  } catch {
    // A full disk is reported by the stores that matter.
  }
}

/** The place, shrunk to its screen; null where that screen is no longer attached. */
export function fitToScreens(place: Place, workAreas: Rectangle[]): Place | null {
  const area = workAreas.find(
    ({ x, y, width, height }) =>
      place.x + place.width >= x + GRIP_PX &&
      place.x <= x + width - GRIP_PX &&
      place.y >= y &&
      place.y <= y + height - GRIP_PX,
  );
  if (!area) return null;
  return { ...place, width: Math.min(place.width, area.width), height: Math.min(place.height, area.height) };
}
