import { GCProfiler, getHeapStatistics, type HeapInfo } from 'node:v8';

export interface Cost {
  /** Processor time, which other programs on the machine disturb less than they do the clock. */
  ms: number;
  /** All that was allocated, and so a bound on its peak. */
  bytes: number;
}

const inUse = (heap: HeapInfo) => heap.used_heap_size + heap.external_memory;

/** Processor time alone, which is cheap to take. */
export function timeOf(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The least time of some runs, since compiling only adds. And the most memory, since buffers freed late only subtract. */
export async function costOf(work: () => unknown, runs: number): Promise<Cost> {
  const cost = { ms: Infinity, bytes: 0 };
  for (let run = 0; run < runs; run++) {
    const collector = new GCProfiler();
    collector.start();
    const [heap, cpu] = [inUse(getHeapStatistics()), process.cpuUsage()];
    await work();
    const [{ user, system }, grown] = [process.cpuUsage(cpu), inUse(getHeapStatistics()) - heap];
    const freed = collector
      .stop()
      .statistics.map(
        ({ beforeGC, afterGC }) =>
          beforeGC.heapStatistics.usedHeapSize +
          beforeGC.heapStatistics.externalMemory -
          afterGC.heapStatistics.usedHeapSize -
          afterGC.heapStatistics.externalMemory,
      );
    cost.ms = Math.min(cost.ms, (user + system) / 1000);
    cost.bytes = Math.max(
      cost.bytes,
      freed.reduce((sum, bytes) => sum + bytes, grown),
    );
  }
  return cost;
}
