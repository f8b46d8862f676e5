import { LocalGitHub } from './index.js';

const github = await LocalGitHub.start();
const { apiUrl, graphqlUrl, serverUrl, repository, cloneUrl, tokens } = github;

function housekeep(): void {
  for (const problem of github.problems.splice(0)) console.error(problem);
  github.traffic.reset();
}

function stop(): void {
  clearInterval(timer);
  housekeep();
  void github.stop();
}

// If npm is killed outright, no signal arrives: losing the parent also means stop.
const parent = process.ppid;
const timer = setInterval(() => (process.ppid === parent ? housekeep() : stop()), 500);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);

console.log(JSON.stringify({ apiUrl, graphqlUrl, serverUrl, repository, cloneUrl, tokens }));
