import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as h}from"./cli.chunk.MTVGAJJ3.js";import{d as c}from"./cli.chunk.SZFO63KW.js";var t=c(h(),1);function i(e){let r=new t.ProxyAgent(e.href);return(n,o)=>(0,t.fetch)(n,{...o,dispatcher:r})}export{i as fetchThrough};
