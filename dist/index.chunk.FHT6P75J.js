import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var e="refs/plate/ledger",E="ledger.json",o=".agentic/procedures";export{e as a,E as b,o as c};
