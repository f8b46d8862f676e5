import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as t}from"./cli.chunk.F7OSBQ4X.js";import{d as o}from"./cli.chunk.75YBJFGB.js";async function p(r,{epicLabel:s}={}){return(await o(await t(r),{epicLabel:s??void 0})).costs}export{p as a};
