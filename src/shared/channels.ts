/** The only two IPC channels between the window and the main process. */
export const COMMAND_CHANNEL = 'goalkeeper:command';
export const EVENT_CHANNEL = 'goalkeeper:event';
