import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as n}from"./cli.chunk.VDX57B5E.js";function i(r,e=!1){return`- ${e?"(dry run) ":""}${n(r,2e3).replaceAll("##[","## [")}`}export{i as a};
