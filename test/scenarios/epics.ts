import { epicBody, featureBody, traceBody } from '../fixtures/specs.js';
import type { Actor } from '../github/index.js';

export interface TraceSketch {
  number: number;
  /** By default, a file of its own. */
  areas?: string[];
  buildsOn?: number[];
  labels?: string[];
  title?: string;
  by?: Actor;
}

export interface FeatureSketch {
  number: number;
  traces: (number | TraceSketch)[];
  delivery?: 'staged' | 'trunk';
  blockedBy?: number[];
  areas?: string[];
  labels?: string[];
}

export const EPIC = 1;

/** The four-Trace shape: a Skeleton, two that share no files, and one that shares files with both. */
export const FOUR: FeatureSketch = {
  number: 2,
  traces: [10, 11, 12, { number: 13, areas: ['src/t11.mjs', 'src/t12.mjs', 'src/t13.mjs'] }],
};

/** Features from #2 on, each with one Trace, from #10 on, that waits for no other. */
export const apart = (count: number): FeatureSketch[] =>
  Array.from({ length: count }, (_, index) => ({
    number: 2 + index,
    traces: [10 + index],
    delivery: 'trunk' as const,
  }));

export const scenarioOf = (trace: number) => `Step ${trace} works`;

/** Files Epic #1 with its Features and Traces under the numbers given. Closed issues use up the numbers in between. */
export function fileEpic(writer: Actor, features: FeatureSketch[]): void {
  const issues = new Map<number, { title: string; body: string; labels: string[]; parent?: number; by?: Actor }>();
  issues.set(EPIC, { title: '🎯 Epic: Checkout', body: epicBody(), labels: ['epic'] });
  for (const { number, delivery, labels = [], ...feature } of features) {
    const traces = feature.traces.map((trace) => (typeof trace === 'number' ? { number: trace } : trace));
    const plan = traces.map((trace) => ({ issue: trace.number, claims: [scenarioOf(trace.number)] }));
    const body = featureBody({ plan, delivery, areas: feature.areas });
    issues.set(number, { title: `🚀 Feature: Part ${number}`, body, labels: ['feature', ...labels], parent: EPIC });
    for (const [index, trace] of traces.entries()) {
      issues.set(trace.number, {
        title: trace.title ?? `☄️ Trace: Step ${trace.number}`,
        body: traceBody({
          claims: [scenarioOf(trace.number)],
          position: index === 0 ? 'Skeleton' : 'Deepening',
          areas: trace.areas ?? [`src/t${trace.number}.mjs`],
          buildsOn: trace.buildsOn,
        }),
        labels: ['trace', ...(trace.labels ?? [])],
        parent: number,
        by: trace.by,
      });
    }
  }
  for (let number = 1; number <= Math.max(...issues.keys()); number++) {
    const { title = 'Earlier work', body, labels, parent, by = writer } = issues.get(number) ?? {};
    by.createIssue({ title, body });
    writer.updateIssue(number, labels ? { labels } : { state: 'closed' });
    if (parent) writer.addSubIssue(parent, number);
  }
  for (const { number, blockedBy = [] } of features)
    for (const blocker of blockedBy) writer.addBlocker(number, blocker);
}
