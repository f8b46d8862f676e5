// All of the product that the simulation calls: what the action's `tick`, `work` and `wake` commands run.
export { connect } from '../../src/app/connect.js';
export { workJob } from '../../src/app/job.js';
export { tick, wake } from '../../src/app/requests.js';
export { Mirror } from '../../src/git/mirror.js';
export { GitHub } from '../../src/github/client.js';
