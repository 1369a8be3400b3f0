// Goalkeeper's plugin for OpenCode 2.x, terminal side. "goalkeeper plugin remove" deletes this file.
//
// There a server plugin cannot show a toast, and a note in a busy session would cost a model call.
import type { V2TerminalContext } from './host-types';

const TOAST_MS = 10_000;

function setup({ data, ui }: V2TerminalContext): () => void {
  return data.on('rpc.goalkeeper.answered', ({ data: { sessionID, message } }) => {
    const route = ui.router.current();
    if (route.sessionID === sessionID) ui.toast.show({ title: 'Goalkeeper', message, duration: TOAST_MS });
  });
}

export default { id: 'goalkeeper-toast', setup };
