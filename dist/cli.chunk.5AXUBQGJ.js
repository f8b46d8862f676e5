import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{ga as n,ha as t,ja as o}from"./cli.chunk.AO7HYX72.js";async function s(e){let r=await n({...e,dryRun:!0},{owner:e.owner,reach:"requests"});return o(r,await t(r))}export{s as a};
