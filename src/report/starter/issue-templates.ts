function template(name: string, about: string, label: string, body: string): string {
  return `---\nname: ${name}\nabout: ${about}\nlabels: ${label}\n---\n\n${body}`;
}

/** By file name. Guidance is in comments and blanks are in `{{ }}`, since the engine reads neither as content. */
export const ISSUE_TEMPLATES: Readonly<Record<string, string>> = {
  epic: template(
    'Epic',
    'A goal for the engine to build, made of Features',
    'Epic',
    `<!-- With only an idea, write it under Goal and comment /plate draft. Otherwise comment /plate plan once the Features exist. -->

## Goal

{{what will be true when this is done}}

## Bounded Context

{{the part of the product that it belongs to}}

## Feature Breakdown

<!-- One line for each Feature, with its issue. Sub-issues count too. -->

- [ ] {{a Feature's issue}}
`,
  ),
  feature: template(
    'Feature',
    'One capability of an Epic, with its scenarios',
    'Feature',
    `## User Stories

### Story 1: {{story}}

As a {{role}}, I want {{capability}} so that {{benefit}}

#### Acceptance Criteria

- {{what must hold}}

#### Scenarios

<!-- Each scenario gets a test of the same name. -->

\`\`\`gherkin
Scenario: {{scenario}}
  Given
  When
  Then
\`\`\`

## Trace Plan

<!-- The Skeleton is the thinnest path from end to end. An Extension begins a further story; a Deepening adds to one. -->

1. [ ] Skeleton: {{summary}} (claims: "{{scenario}}") {{a Trace's issue}}
`,
  ),
  trace: template(
    'Trace',
    "One pull request's worth of a Feature",
    'trace',
    `## Story

As a {{role}}, I want {{capability}} so that {{benefit}}

## Scenario Claim

<!-- Names from the Feature. Each scenario is claimed by exactly one Trace. -->

- Scenario: {{scenario}}

## Spine Position

<!-- The position is Skeleton, Extension or Deepening. "Builds on" names other Traces' issues. -->

- Position: {{position}}
- Builds on: none

## Impacted Areas

<!-- Paths or globs. Traces that share none are built side by side. -->

-
`,
  ),
};
