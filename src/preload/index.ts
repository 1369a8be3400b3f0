import { contextBridge, ipcRenderer } from 'electron';
import { COMMAND_CHANNEL, EVENT_CHANNEL } from '../shared/channels';
import type { Bridge, BridgeName } from '../shared/commands';
import type { WindowEvent } from '../shared/events';

/** Listed by hand, since the table of commands would bring its schemas along. The type demands every name. */
const COMMANDS: Record<BridgeName, true> = {
  getOverview: true,
  listGoals: true,
  getGoal: true,
  getTimeline: true,
  getLive: true,
  getObjectiveFile: true,
  dismissProblems: true,
  startGoal: true,
  pauseGoal: true,
  resumeGoal: true,
  editGoal: true,
  clearGoal: true,
  takeOverGoal: true,
  approveRound: true,
  acceptChanges: true,
  moveGoal: true,
  sendMessage: true,
  answerRequest: true,
  markRead: true,
  pauseAll: true,
  resumeAll: true,
  getSettings: true,
  updateSettings: true,
  listConnections: true,
  addConnection: true,
  removeConnection: true,
  reconnect: true,
  getCatalog: true,
  listSessions: true,
  getAttachCommand: true,
  diagnose: true,
  startSampleGoal: true,
  suggestChecks: true,
  tryCheck: true,
  getChanges: true,
  getDiff: true,
  getReport: true,
  listAnswers: true,
  getNativeGoal: true,
  draftGoal: true,
  getWorktree: true,
  removeWorktree: true,
  listSchedules: true,
  previewSchedule: true,
  addSchedule: true,
  removeSchedule: true,
  getPluginStatus: true,
  installPlugin: true,
  removePlugin: true,
  getInterfaceCommand: true,
  runSlashCommand: true,
  runGoalTool: true,
  getCompactionContext: true,
  getWebhook: true,
  setWebhook: true,
  testWebhook: true,
  windowReady: true,
  pickFolder: true,
  pickObjectiveFile: true,
  copyText: true,
  openLink: true,
  openGoalFolder: true,
  openLog: true,
};

const commands = Object.keys(COMMANDS).map((name) => [
  name,
  (input: unknown) => ipcRenderer.invoke(COMMAND_CHANNEL, name, input),
]);

const onEvent: Bridge['onEvent'] = (listener) => {
  // Electron's own event object would hand the page `ipcRenderer`.
  const forward = (_: unknown, event: WindowEvent): void => listener(event);
  ipcRenderer.on(EVENT_CHANNEL, forward);
  return () => void ipcRenderer.off(EVENT_CHANNEL, forward);
};

contextBridge.exposeInMainWorld('goalkeeper', { ...Object.fromEntries(commands), onEvent });
