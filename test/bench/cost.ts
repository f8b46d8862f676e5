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

/** The least of some runs, since compiling and collecting only ever add. */
export async function costOf(work: () => unknown, runs: number): Promise<Cost> {
  const least = { ms: Infinity, bytes: Infinity };
  for (let run = 0; run < runs; run++) {
    const collector = new GCProfiler();
    collector.start();
    const [heap, cpu] = [inUse(getHeapStatistics()), process.cpuUsage()];
    await work();
    const [{ user, system }, grown] = [process.cpuUsage(cpu), inUse(getHeapStatistics()) - heap];
    const freed = collector
      .stop()
      .statistics.map(
        ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize + beforeGC.heapStatistics.externalMemory - afterGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.externalMemory,
      );
    least.ms = Math.min(least.ms, (user + system) / 1000);
    least.bytes = Math.min(
      least.bytes,
      freed.reduce((sum, bytes) => sum + bytes, grown),
    );
  }
  return least;
}
