// A program: one tick that reads an Epic, decides and shows its plan. It prints what its whole process took.
import { connect } from '../../src/app/connect.js';
import { tick } from '../../src/app/requests.js';

const { env } = process;
const plain = connect({ env, host: 'cli', folder: '.', credential: env.GITHUB_TOKEN!, say() {}, dryRun: true });
const { snapshot } = await tick({ ...plain, now: () => env.NOW! }, { reach: 'requests' });
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  JSON.stringify({
    traces: snapshot.epics.flatMap(({ features }) => features.flatMap(({ traces }) => traces)).length,
    pulls: snapshot.open.length,
    seconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: (maxRSS * 1024) / 1e6,
  }),
);
