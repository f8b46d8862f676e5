import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as t}from"./cli.chunk.2NZSANQY.js";import{d as o}from"./cli.chunk.INZCVCYV.js";async function p(r,{epicLabel:s}={}){return(await o(await t(r),{epicLabel:s??void 0})).costs}export{p as a};
