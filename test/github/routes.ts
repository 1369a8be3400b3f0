import type { Hub } from './hub.ts';

/** The replies, in the shapes of GitHub's REST documentation. Each has only the fields that matter here. */

const WEB = 'http://github.localhost';
const NOT_FOUND = { status: 404, body: { message: 'Not Found' } };
const invalid = (message: string) => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [{ resource: 'PullRequest', code: 'custom', message }] },
});

const isTalk = ({ path, state }) => !path && !state;

/** A reply with `items` is paged, and its `body` wraps one page. */
export function answer(hub: Hub, method: string, url: URL, sent) {
  const moved = hub.redirects[url.pathname];
  if (moved) return { status: 301, body: {}, headers: { location: new URL(moved, url).href } };
  const log = /^\/logs\/(\d+)$/.exec(url.pathname);
  if (log) return { body: hub.jobs[+log[1]].log ?? '' };
  const [, name, rest = ''] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(url.pathname) ?? [];
  if (!name || hub.git(name, 'rev-parse', '--git-dir') === null) return NOT_FOUND;
  for (const [pattern, route] of Object.entries(routesOf(hub, name, url.searchParams, sent))) {
    const match = new RegExp(`^${pattern}$`).exec(`${method} ${rest}`);
    if (match) return route(...match.slice(1).map(decodeURIComponent)) ?? NOT_FOUND;
  }
  return NOT_FOUND;
}

function routesOf(hub: Hub, name: string, query: URLSearchParams, sent) {
  const issueOf = ({ number, title, body, by, labels, state }) => ({
    number,
    title,
    body: body || null,
    state,
    user: { login: by },
    labels: labels.map((label) => ({ name: label })),
    html_url: `${WEB}/${name}/issues/${number}`,
  });
  /** GitHub lists pull requests among the issues. */
  const issues = () => [
    ...hub.issues.map(issueOf),
    ...hub.pulls.map((pull) => ({ ...issueOf({ labels: [], by: 'ann', ...pull }), pull_request: {} })),
  ];
  const headOf = (head: string) => {
    const [owner, ref] = head.split(':');
    return { ref, repository: `${owner}/${name.split('/')[1]}` };
  };
  function pullOf({ number, title, body, head, base, draft, state, merged = false, lastHead = null }) {
    const { ref, repository } = headOf(head);
    const sha = lastHead ?? hub.git(repository, 'rev-parse', ref);
    hub.git(name, 'fetch', '-q', hub.pathOf(repository), `+${ref}:refs/pull/${number}/head`);
    return {
      number,
      title,
      body,
      draft,
      state,
      merged,
      html_url: `${WEB}/${name}/pull/${number}`,
      user: { login: 'ann' },
      comments: comments(number, isTalk).items.length,
      review_comments: comments(number, ({ path }) => path).items.length,
      mergeable: hub.git(name, 'merge-tree', '--write-tree', base, sha) !== null,
      head: { ref, sha, label: head },
      base: { ref: base, sha: hub.git(name, 'rev-parse', base) },
    };
  }
  const comments = (number: string, isWanted) => ({
    items: hub.comments
      .filter((comment) => comment.on === +number && isWanted(comment))
      .map(({ id, by, body, path, line, state, replyTo }) => ({
        id,
        in_reply_to_id: replyTo,
        body,
        path,
        line,
        state,
        user: { login: by },
        html_url: `${WEB}/${name}/issues/${number}#comment-${id}`,
      })),
  });

  return {
    'GET ': () => ({ body: { full_name: name, default_branch: 'main', permissions: { push: true } } }),
    'GET /collaborators/([^/]+)/permission': (login) => ({
      body: { permission: hub.permissions[login] ?? 'read', user: { login } },
    }),
    'GET /issues': () => ({
      items: issues().filter(
        ({ state, labels }) =>
          state === 'open' &&
          (!query.has('labels') || labels.some((one) => one.name === query.get('labels'))),
      ),
    }),
    'GET /issues/(\\d+)': (number) => {
      const body = issues().find((issue) => issue.number === +number);
      return body && { body };
    },
    'GET /issues/(\\d+)/comments': (number) => comments(number, isTalk),
    'GET /pulls': () => ({
      items: hub.pulls
        .filter(({ head, state }) => state === 'open' && head === (query.get('head') ?? head))
        .map(pullOf),
    }),
    'POST /pulls': () => {
      const { ref, repository } = headOf(sent.head);
      if (!hub.git(repository, 'rev-parse', '--verify', ref)) return invalid('The head is invalid.');
      if (hub.pulls.some(({ head, state }) => head === sent.head && state === 'open'))
        return invalid(`A pull request already exists for ${sent.head}.`);
      hub.pulls.push({ ...sent, number: hub.nextNumber(), state: 'open' });
      return { status: 201, body: pullOf(hub.pulls.at(-1)) };
    },
    'GET /pulls/(\\d+)': (number) => {
      const pull = hub.pulls.find((one) => one.number === +number);
      return pull && { body: pullOf(pull) };
    },
    'GET /pulls/(\\d+)/comments': (number) => comments(number, ({ path }) => path),
    'GET /pulls/(\\d+)/reviews': (number) => comments(number, ({ state }) => state),
    'GET /commits/(.+)/check-runs': (ref) => {
      if (!hub.git(name, 'rev-parse', '--verify', ref))
        return { status: 422, body: { message: `No commit found for SHA: ${ref}` } };
      const items = hub
        .ci((path) => hub.git(name, 'show', `${ref}:${path}`))
        .map((job) => ({
          id: hub.jobs.push(job) - 1,
          name: job.name,
          status: job.conclusion ? 'completed' : 'in_progress',
          conclusion: job.conclusion,
          output: { title: null, summary: null, text: null },
          app: { slug: 'github-actions' },
          check_suite: { id: job.run ?? -1 },
        }));
      return { items, body: (page) => ({ total_count: items.length, check_runs: page }) };
    },
    'GET /commits/(.+)/status': () => ({
      items: [],
      body: (statuses) => ({ state: 'pending', total_count: 0, statuses }),
    }),
    'GET /actions/runs': () => ({
      items: hub.workflows.map((run, at) => ({
        workflow_id: hub.workflows.findIndex((first) => first.name === run.name),
        event: 'pull_request',
        check_suite_id: at,
        ...run,
      })),
      body: (page) => ({ total_count: hub.workflows.length, workflow_runs: page }),
    }),
    'GET /actions/jobs/(\\d+)/logs': (id) => ({
      status: 302,
      body: '',
      headers: { location: `http://logs.github.localhost/logs/${id}` },
    }),
  };
}
