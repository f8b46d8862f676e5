import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as t}from"./cli.chunk.5AXUBQGJ.js";import{c as o}from"./cli.chunk.KBL3EB4Y.js";async function p(r,{epicLabel:s}={}){return(await o(await t(r),s??void 0)).costs}export{p as a};
