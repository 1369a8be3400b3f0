import { app, BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';

function offerEditing(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
    const editing: MenuItemConstructorOptions[] = [
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll' },
    ];
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? editing : [{ role: 'copy' }]).popup({ window });
  });
}

/** Electron gives text no context menu of its own. */
export function installContextMenu(): void {
  BrowserWindow.getAllWindows().forEach(offerEditing);
  app.on('browser-window-created', (_event, window) => offerEditing(window));
}
