import { z } from 'zod';
import type { PullRequest, Repository } from '../../shared/pull-request';
import { Gh, GhFailure, type GhPlace } from './gh';

export interface NewPullRequest {
  /** As `owner:branch`. */
  head: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

const addressSchema = z.object({ html_url: z.string() });

const standingSchema = z.object({
  state: z.enum(['open', 'closed']),
  merged: z.boolean(),
  head: z.object({ sha: z.string() }),
  title: z.string(),
  body: z.string().nullish(),
});

export interface Standing extends Pick<PullRequest, 'state'> {
  head: string;
  title: string;
  body: string;
}

export function partsOfAddress(url: string): { repository: Repository; number: string } {
  const { host, pathname } = new URL(url);
  const [name = '', number = ''] = pathname.slice(1).split(/\/pull\/(?=\d+$)/);
  return { repository: { host, name }, number };
}

/** Null where GitHub no longer has it. */
export async function readPullRequest(place: GhPlace, url: string): Promise<Standing | null> {
  const { repository, number } = partsOfAddress(url);
  try {
    const gh = new Gh(place, repository.host);
    const { state, merged, head, title, body } = await gh.get(
      `repos/${repository.name}/pulls/${number}`,
      standingSchema,
    );
    return { state: merged ? 'merged' : state, head: head.sha, title, body: body ?? '' };
  } catch (error) {
    if (error instanceof GhFailure && error.status === 404) return null;
    throw error;
  }
}

/** Resolves to the address of the one that is open for `head`. */
export async function findPullRequest(
  place: GhPlace,
  { host, name }: Repository,
  head: string,
): Promise<string | undefined> {
  const path = `repos/${name}/pulls?state=open&head=${encodeURIComponent(head)}`;
  return (await new Gh(place, host).list(path, addressSchema))[0]?.html_url;
}

/** Resolves to its address. */
export async function openPullRequest(
  place: GhPlace,
  { host, name }: Repository,
  request: NewPullRequest,
): Promise<string> {
  return (await new Gh(place, host).post(`repos/${name}/pulls`, request, addressSchema)).html_url;
}
