import Conf from 'conf';
import type { OpenStore } from './disk';

/** The library under electron-store, which opens the same files without Electron. */
export const openConfStore: OpenStore = ({ name, ...options }) => new Conf({ ...options, configName: name });
