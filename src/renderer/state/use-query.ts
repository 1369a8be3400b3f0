import { useQuery as useCachedQuery } from '@tanstack/react-query';
import type { BridgeName, InputOf, OutputOf } from '../../shared/commands';
import type { Failure } from '../../shared/errors';
import { asFailure, send } from './bridge';
import { queryClient } from './queries';

export interface Query<Data> {
  /** Stays while the same question is asked again, even if that fails. */
  data: Data | undefined;
  failure: Failure | null;
  refresh: () => void;
}

/** Reads from the runtime, again whenever `queries.ts` says that an event outdates it. A null input asks nothing. */
export function useQuery<Name extends BridgeName>(
  name: Name,
  input: InputOf<Name> | null,
): Query<OutputOf<Name>> {
  const { data, error, refetch } = useCachedQuery<OutputOf<Name>>(
    { queryKey: [name, input], queryFn: () => send(name, input!), enabled: input !== null },
    queryClient,
  );
  return { data, failure: error && asFailure(error), refresh: () => void (input && refetch()) };
}
