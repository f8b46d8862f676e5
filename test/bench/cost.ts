import { GCProfiler } from 'node:v8';

export interface Cost {
  /** Processor time, which other programs on the machine disturb less than they do the clock. */
  ms: number;
  /** All that was allocated on the heap, and so a bound on its peak. */
  bytes: number;
}

/** The least of some runs, since compiling and collecting only ever add. */
export async function costOf(work: () => unknown, runs: number): Promise<Cost> {
  const least = { ms: Infinity, bytes: Infinity };
  for (let run = 0; run < runs; run++) {
    const collector = new GCProfiler();
    collector.start();
    const [heap, cpu] = [process.memoryUsage().heapUsed, process.cpuUsage()];
    await work();
    const [{ user, system }, grown] = [process.cpuUsage(cpu), process.memoryUsage().heapUsed - heap];
    const freed = collector
      .stop()
      .statistics.map(
        ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      );
    least.ms = Math.min(least.ms, (user + system) / 1000);
    least.bytes = Math.min(
      least.bytes,
      freed.reduce((sum, bytes) => sum + bytes, grown),
    );
  }
  return least;
}
