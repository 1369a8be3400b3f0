import { Component, type ReactNode } from 'react';
import { asFailure } from '../state/bridge';
import { Button } from './button';
import { Empty } from './notice';

/** A screen that cannot be drawn leaves the list and every other screen working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { problem: string | null }> {
  override state = { problem: null as string | null };

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: asFailure(error).message };
  }

  override render(): ReactNode {
    if (this.state.problem === null) return this.props.children;
    return (
      <Empty
        title="This screen could not be drawn"
        text={`Your goals are not affected. ${this.state.problem}`}
      >
        <Button onClick={() => this.setState({ problem: null })}>Try again</Button>
      </Empty>
    );
  }
}
