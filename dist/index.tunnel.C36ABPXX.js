import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as h}from"./index.chunk.GLS5N5VF.js";import{d as c}from"./index.chunk.QENRH5PS.js";var t=c(h(),1);function i(e){let r=new t.ProxyAgent(e.href);return(n,o)=>(0,t.fetch)(n,{...o,dispatcher:r})}export{i as fetchThrough};
