// Runs before the agent: says that this build has begun, and waits while a test holds it. See gates.ts.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const file = (suffix) => join(process.argv[2], `${process.env.PLATE_ISSUE}.${suffix}`);

writeFileSync(file('started'), '.', { flag: 'a' });
while (existsSync(file('held'))) await setTimeout(50);
