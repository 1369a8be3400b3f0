import type { ReactNode } from 'react';
import type { Query } from '../state/use-query';
import { Button } from './button';
import { Loading, Refused } from './notice';

interface LoadedProps<Data> {
  query: Query<Data>;
  waiting: string;
  children: (data: Data) => ReactNode;
}

/** The three states of a read: under way, failed with a way to try again, or answered. */
export function Loaded<Data>({ query, waiting, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      <Refused failure={query.failure} retry={<Button onClick={query.refresh}>Try again</Button>} />
      {query.data === undefined ? !query.failure && <Loading>{waiting}</Loading> : children(query.data)}
    </>
  );
}
