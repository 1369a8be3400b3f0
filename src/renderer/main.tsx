import { createRoot } from 'react-dom/client';
import { App } from './app';
import { ignoreRepeatedPresses } from './commands/repeats';
import { followRuntime } from './state/runtime';

followRuntime();
ignoreRepeatedPresses();
createRoot(document.querySelector('#root')!).render(<App />);
