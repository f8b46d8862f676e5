/**
 * A strict, stateful GitHub on loopback, over real git repositories. docs/local-github.md is its manual.
 *
 *     const github = await LocalGitHub.start({ files: { '.plate': '{}' } });
 *     const epic = github.writer.createIssue({ title: 'Checkout', labels: ['epic'] });
 *     await runTheProduct(github.environment(github.tokens.app));
 *     expect(github.writer.issue(epic.number).state).toBe('closed');
 *     await github.stop();
 *
 * Everything but `start`, `stop` and `actions.play` is synchronous. The server shares the test's event loop, so a child
 * process that talks to it (git too) must be spawned asynchronously: `execFileSync` would wait for ever.
 *
 * - local-github.ts: addresses, tokens, settings, branch rules, clock, traffic and faults.
 * - actor.ts: what a person or a bot does and sees.
 * - actions/driver.ts: workflow runs and their jobs, for whoever plays the runner.
 */
export { LocalGitHub, type StartOptions } from './local-github.js';
export { Actor } from './actor.js';
export type { ActionsDriver, Job, JobOptions } from './actions/driver.js';
export type { Play } from './actions/play.js';
export type { Run } from './actions/runs.js';
export type { Fault } from './http/faults.js';
export type { Exchange } from './http/traffic.js';
export type { Permissions, Role } from './model/accounts.js';
export type { Conclusion } from './model/checks.js';
export { Refusal } from './model/refusal.js';
export type { BranchRule } from './model/rules.js';
export type { Settings } from './model/settings.js';
