import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{mkdtemp as i,realpath as e,rm as a}from"node:fs/promises";import{tmpdir as o}from"node:os";import{join as m}from"node:path";async function p(t){let r=await e(await i(m(o(),"plate-")));try{return await t(r)}finally{await a(r,{recursive:!0,force:!0}).catch(()=>{})}}export{p as a};
