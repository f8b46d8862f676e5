import { timestamp } from '../../model/clock.js';
import type { Repository } from '../../model/repository.js';
import type { Schemas } from '../route.js';
import { urlsUnder, userShape } from './accounts.js';

const URLS = `archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`;

type Words<Text> = Text extends `${infer Word} ${infer Rest}` ? Word | Words<Rest> : Text;

export function minimalRepositoryShape(repo: Repository) {
  return {
    id: repo.id,
    node_id: repo.nodeId,
    name: repo.name,
    full_name: repo.fullName,
    owner: userShape(repo.world, repo.owner),
    private: repo.world.settings.private,
    fork: repo.parent !== undefined,
    description: null,
    url: repo.apiUrl,
    html_url: repo.htmlUrl,
    ...urlsUnder(repo.apiUrl, URLS.split(' ') as Words<typeof URLS>[]),
  } satisfies Schemas['minimal-repository'];
}

export function repositoryShape(repo: Repository) {
  const { settings } = repo.world;
  const open = [...repo.items.values()].filter((item) => item.state === 'open').length;
  const created = timestamp(repo.createdAt);
  const cloneUrl = `${repo.htmlUrl}.git`;
  return {
    ...minimalRepositoryShape(repo),
    default_branch: repo.defaultBranch,
    visibility: settings.private ? 'private' : 'public',
    has_discussions: settings.discussions,
    open_issues: open,
    open_issues_count: open,
    ...{ clone_url: cloneUrl, git_url: cloneUrl, ssh_url: cloneUrl, svn_url: repo.htmlUrl, mirror_url: null },
    ...{ has_issues: true, has_downloads: true, has_projects: false, has_wiki: false, has_pages: false },
    ...{ archived: false, disabled: false, homepage: null, language: null, license: null, size: 0 },
    ...{ forks: 0, forks_count: 0, stargazers_count: 0, watchers: 0, watchers_count: 0 },
    ...{ created_at: created, updated_at: created, pushed_at: created },
  } satisfies Schemas['repository'];
}
