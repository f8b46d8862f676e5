import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { AUTO_MERGE, MARKER_FILE } from '../core/merging/candidate.js';
import { LEDGER_FILE, LEDGER_REF, PROCEDURES_FOLDER } from '../core/places.js';
import type { GitHub } from './client.js';
import { ACTOR, PAGE_INFO } from './connections.js';
import { RULES } from './rules.js';
import { type Lead, Sweep } from './sweep.js';

const TEXT = '{ ... on Blob { text isTruncated } }';
const REF = 'prefix name target { oid ... on Commit { tree { oid } } }';
export const PULLS = `pullRequests(states: OPEN, first: 100, after: $after) {
  ${PAGE_INFO} nodes { number author ${ACTOR} headRefName baseRefName isCrossRepository } }`;
export const LABELLED = `pullRequests(states: OPEN, labels: ["${AUTO_MERGE}"], first: 100, after: $after) { ${PAGE_INFO} nodes { number } }`;
export const TRACES = `refs(refPrefix: "refs/heads/trace/", first: 100, after: $after) { ${PAGE_INFO} nodes { ${REF} } }`;
export const TASKS = TRACES.replace('trace/', 'task/');
export const FEATURES = TRACES.replace('trace/', 'feature/');
export const RULED = `{ ${REF} ${RULES}
  refUpdateRule { requiredApprovingReviewCount requiredStatusCheckContexts requiresSignatures } }`;
export const FILES = `{ ... on Tree { entries { name object ${TEXT} } } }`;
const FIELDS = `
  hasDiscussionsEnabled merge: mergeCommitAllowed squash: squashMergeAllowed rebase: rebaseMergeAllowed
  branch: defaultBranchRef ${RULED}
  plate: object(expression: "HEAD:.plate") ${TEXT}
  wtf: object(expression: "HEAD:.wtf/config.json") ${TEXT}
  marker: object(expression: "HEAD:${MARKER_FILE}") { oid } labelled: ${LABELLED}
  workflows: object(expression: "HEAD:.github/workflows") ${FILES}
  procedures: object(expression: "HEAD:${PROCEDURES_FOLDER}") ${FILES}
  ledger: object(expression: "${LEDGER_REF}") { oid ... on Commit { file(path: "${LEDGER_FILE}") { object ${TEXT} } } }
  traces: ${TRACES} tasks: ${TASKS} features: ${FEATURES} pulls: ${PULLS}`;
const LEAD: Lead = {
  fields: FIELDS,
  strings: { after: null },
  alongside: 'viewer { login } stackType: __type(name: "PullRequestStack") { name }',
};

/** Where `fetch` says that a request has left. */
const SENT = 'undici:request:bodySent';
const ahead = new WeakMap<GitHub, Promise<unknown>>();

/**
 * Sends a tick's first query, so that the engine can load while GitHub works on it. Resolves once a request has left.
 * The client's next `askRepository` gets the answer or the failure, so nothing may wait or write in between.
 */
export async function askAhead(github: GitHub): Promise<void> {
  const answer = new Sweep(github).lead(LEAD);
  ahead.set(github, answer);
  const { promise, resolve } = Promise.withResolvers();
  subscribe(SENT, resolve);
  answer.then(resolve, resolve);
  await promise;
  unsubscribe(SENT, resolve);
}

/** The query with which every reading begins. */
export function askRepository<T>(sweep: Sweep): Promise<T> {
  const answer = ahead.get(sweep.github) ?? sweep.lead(LEAD);
  ahead.delete(sweep.github);
  return answer as Promise<T>;
}
