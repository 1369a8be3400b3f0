import { app } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import type { FirstScreen } from '../../shared/commands/window';
import { overviewOf } from '../control/overview';
import type { Stores } from '../control/services';
import type { Dispatch, MainWindow } from './main-window';

/** As many rows as the tallest screen shows. */
const FIRST_FINISHED = 30;
/** Goals do not wait longer than this for a page. */
const PAGE_PATIENCE_MS = 500;

/** All that the page needs to draw its list, from the stores alone. */
function firstScreen(stores: Stores, window: MainWindow): FirstScreen {
  return {
    destination: window.pageReady(),
    host: { version: app.getVersion(), platform: process.platform, home: app.getPath('home') },
    overview: overviewOf(stores, FIRST_FINISHED),
    settings: stores.settings.get(),
    connections: stores.connections.list(),
  };
}

interface EarlyAnswers {
  /** Resolves once the page has drawn its first screen, and asks for all goals. */
  show(stores: Stores): Promise<void>;
  /** Until this is called, all other commands wait. */
  serve: (dispatch: Dispatch) => void;
}

/** Lets the page draw its list before the rest of the runtime loads, which would take the processor from it. */
export function answerEarly(window: MainWindow): EarlyAnswers {
  const drawn = Promise.withResolvers<void>();
  const served = Promise.withResolvers<Dispatch>();
  return {
    async show(stores) {
      window.serve(async (name, input) => {
        if (name === 'windowReady') return { ok: true, value: firstScreen(stores, window) };
        if (name === 'getOverview') drawn.resolve();
        return (await served.promise)(name, input);
      });
      if (window.current) await Promise.race([drawn.promise, delay(PAGE_PATIENCE_MS)]);
    },
    serve: served.resolve,
  };
}
