import { lazy, Suspense, useDeferredValue, type ReactNode } from 'react';
import { useAppActions } from './commands/app-actions';
import { CommandMenu } from './commands/command-menu';
import { useKeys } from './commands/keys';
import { Sidebar } from './list/sidebar';
import { Overview } from './overview/overview';
import { navigation, type View } from './state/navigation';
import { loadRuntime, runtime } from './state/runtime';
import { useStore } from './state/store';
import { Button } from './ui/button';
import { ErrorBoundary } from './ui/error-boundary';
import { Empty, Loading } from './ui/notice';
import { Toast } from './ui/toast';
import { Troubles } from './overview/troubles';

// Only the list and the overview stand between launch and a usable window.
const GoalDetail = lazy(() => import('./detail/goal-detail'));
const ChangesView = lazy(() => import('./changes/changes-view'));
const NewGoal = lazy(() => import('./new-goal/new-goal'));
const SettingsScreen = lazy(() => import('./settings/settings-screen'));
const Schedules = lazy(() => import('./schedules/schedules'));
const Setup = lazy(() => import('./setup/setup'));

export function App(): ReactNode {
  const commandMenu = useStore(navigation, (state) => state.commandMenu);
  // The last screen stays until the next one's code has loaded.
  const view = useDeferredValue(useStore(navigation, (state) => state.view));
  useAppActions();
  useKeys();
  return (
    <div className="app">
      <Sidebar />
      <main className="main">
        <Troubles />
        <Suspense>
          <ErrorBoundary key={view.name === 'goal' ? view.goalId : view.name}>
            <Screen view={view} />
          </ErrorBoundary>
        </Suspense>
      </main>
      <Toast />
      {commandMenu && <CommandMenu />}
    </div>
  );
}

function Screen({ view }: { view: View }): ReactNode {
  const loaded = useStore(runtime, (state) => state.loaded);
  const failure = useStore(runtime, (state) => state.failure);
  const hasGoals = useStore(runtime, (state) => state.goals.size > 0);
  if (failure)
    return (
      <Empty title="The goals could not be loaded" text={failure}>
        <Button onClick={() => void loadRuntime()}>Try again</Button>
      </Empty>
    );
  if (!loaded) return <Loading>Loading goals…</Loading>;
  switch (view.name) {
    case 'overview':
      return hasGoals ? <Overview /> : <Setup />;
    case 'goal':
      return view.changes ? (
        <ChangesView id={view.goalId} place={view.changes} />
      ) : (
        <GoalDetail id={view.goalId} />
      );
    case 'new-goal':
      return <NewGoal scheduled={view.scheduled ?? false} />;
    case 'settings':
      return <SettingsScreen section={view.section ?? 'goals'} />;
    case 'schedules':
      return <Schedules />;
    case 'setup':
      return <Setup />;
  }
}
