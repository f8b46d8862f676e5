import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var t={ok:0,failed:1,input:2,person:3,unfinished:4,interrupted:130,closedPipe:141},e=`Exit codes:
  0    it ran
  1    it failed
  2    bad arguments or settings, or no token
  3    it needs a person (run, loop, plan, status and health: only with --exit-status)
  4    work remains (run and loop: only with --exit-status)
  130  interrupted, with its work saved`;export{t as a,e as b};
