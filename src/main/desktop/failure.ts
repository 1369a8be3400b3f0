import { app, BrowserWindow, dialog } from 'electron';

/** For trouble with no place in the page, such as a refused command from the tray. */
export async function showFailure(summary: string, error: unknown): Promise<void> {
  const detail = error instanceof Error ? error.message : String(error);
  await dialog.showMessageBox({ type: 'error', title: 'Goalkeeper', message: summary, detail });
}

export async function reportFailedStart(error: unknown): Promise<void> {
  console.error(`Goalkeeper could not start. ${error instanceof Error ? error.message : String(error)}`);
  await app.whenReady();
  for (const window of BrowserWindow.getAllWindows()) window.hide();
  await showFailure('Goalkeeper could not start', error);
  app.exit(1);
}
