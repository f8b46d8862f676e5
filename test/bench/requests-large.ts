import { build } from 'esbuild';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { connect } from '../../src/app/connect.js';
import { tick } from '../../src/app/requests.js';
import type { Row } from './row.js';
import { featuresOf, Shop } from './shop.js';

/** Bundled, so that compiling TypeScript is no part of what is measured. */
async function bundleReader(folder: string): Promise<string> {
  const outfile = join(folder, 'reader.mjs');
  await build({
    entryPoints: [fileURLToPath(new URL('reader.ts', import.meta.url))],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    banner: { js: "import { createRequire as load } from 'node:module'; const require = load(import.meta.url);" },
  });
  return outfile;
}

/** 100 Features of 5 Traces. Ten of the Features have a stack of five open pull requests. */
export async function measure(): Promise<Row[]> {
  const features = featuresOf(100, 5).map((feature) => ({ ...feature, delivery: 'trunk' as const }));
  const shop = await Shop.open(features);
  const folder = mkdtempSync(join(tmpdir(), 'plate-bench-'));
  try {
    const { github, stage } = shop;
    const app = github.as(github.tokens.app);
    for (const { traces } of features.slice(0, 10)) {
      let base = 'main';
      for (const trace of traces) {
        const head = `trace/${trace}-step-${trace}`;
        app.addCheck(app.commit(head, { [`src/t${trace}.mjs`]: `// ${trace}\n` }, { from: base }), 'build');
        app.openPull({ head, base });
        base = head;
      }
    }
    const env = github.environment(github.tokens.app);
    const world = connect({ env, host: 'cli', folder, credential: github.tokens.app, say() {}, dryRun: false });
    await tick({ ...world, now: () => stage.now }, { reach: 'requests' });

    const reader = await bundleReader(folder);
    github.traffic.reset();
    const { stdout } = await promisify(execFile)(process.execPath, [reader], {
      cwd: folder,
      env: { ...env, NOW: stage.now },
    });
    const { traces, pulls, seconds, megabytes } = JSON.parse(stdout);
    if (traces !== 500 || pulls !== 50) throw new Error(`It read ${traces} Traces and ${pulls} pull requests.`);
    const { requests, points } = github.traffic.counts;
    return [
      {
        measure: 'Reading a 500-Trace Epic with 50 open PRs',
        target: 'at most 25 requests and 100 points; 2 s of CPU; 200 MB',
        measured: `${requests} requests and ${points} points; ${seconds.toFixed(1)} s of CPU; ${Math.round(megabytes)} MB`,
        met: requests <= 25 && points <= 100 && seconds <= 2 && megabytes <= 200,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
    await shop.stage.close();
  }
}
