import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{U as n,V as t,X as o}from"./cli.chunk.GKS3V3GI.js";async function s(e){let r=await n({...e,dryRun:!0},{owner:e.owner,reach:"requests"});return o(r,await t(r))}export{s as a};
