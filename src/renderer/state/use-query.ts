import { useCallback, useEffect, useRef, useState } from 'react';
import type { BridgeName, InputOf, OutputOf } from '../../shared/commands';
import type { Failure } from '../../shared/errors';
import { asFailure, send } from './bridge';
import { coalesce } from './coalesce';

export interface Query<Data> {
  /** Stays while the same question is asked again, even if that fails. */
  data: Data | undefined;
  failure: Failure | null;
  refresh: () => void;
}

interface Options {
  /** The question is asked again whenever this changes. */
  version?: unknown;
  restMs?: number;
}

/** Reads from the runtime. A null input asks nothing. */
export function useQuery<Name extends BridgeName>(
  name: Name,
  input: InputOf<Name> | null,
  { version, restMs = 0 }: Options = {},
): Query<OutputOf<Name>> {
  const key = JSON.stringify(input);
  const [answer, setAnswer] = useState<{ key: string; data?: OutputOf<Name>; failure?: Failure }>();
  const ask = useRef<() => void>(null);

  useEffect(() => {
    const question = JSON.parse(key) as InputOf<Name> | null;
    if (question === null) return undefined;
    let wanted = true;
    ask.current = coalesce(async () => {
      if (!wanted) return;
      const reply = await send(name, question).then(
        (data) => ({ data, failure: undefined }),
        (error: unknown) => ({ failure: asFailure(error) }),
      );
      if (wanted) setAnswer((last) => ({ ...(last?.key === key ? last : { key }), ...reply }));
    }, restMs);
    return () => {
      wanted = false;
    };
  }, [name, key, restMs]);

  const refresh = useCallback(() => ask.current?.(), []);
  useEffect(refresh, [refresh, name, key, restMs, version]);

  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, failure: current?.failure ?? null, refresh };
}
