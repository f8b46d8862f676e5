import { EXPECTED_LABELS } from '../../../src/core/audits/labels.js';
import { type Setting, Story } from '../story.js';

export const GOALS = 'docs/wiki/Goals.md';

export const PAGE = `# Goals

## Mission

Let small shops sell online in an afternoon.

## Core Principles

- Never lose an order.

## How We Intend to Succeed

| Outcome | Measure |
|---|---|
| **Fast checkout** | Under a minute from cart to receipt |
| Honest stock | Nothing is sold twice |

## Current State & Evidence

The cart works: see \`src/shared.mjs\`.

## Open Strategic Questions

None today.
`;

export function fragment(slug: string, more: object = {}): Record<string, string> {
  const fields = { slug, change_type: 'fix', surface: 'cart', summary: 'Round totals once.', migration_impact: 'None' };
  const text = JSON.stringify({ ...fields, migration_guidance: [], agent_notes: '', ...more });
  return { [`.agentic/releases/unreleased/${slug}.json`]: text };
}

/** A repository in which no check should find anything. */
export async function tidy(setting: Partial<Setting> = {}): Promise<Story> {
  const story = await Story.begin({ features: [], approved: false, ...setting });
  const { admin } = story.github;
  const present = admin.rest('GET /repos/{owner}/{repo}/labels').map(({ name }) => name.toLowerCase());
  for (const label of EXPECTED_LABELS)
    if (!present.includes(label.name.toLowerCase())) admin.rest('POST /repos/{owner}/{repo}/labels', { ...label });
  story.github.protect({});
  return story;
}
