import { createRoot } from 'react-dom/client';
import { App } from './app';
import { followRuntime } from './state/runtime';

followRuntime();
createRoot(document.querySelector('#root')!).render(<App />);
