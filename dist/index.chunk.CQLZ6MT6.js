import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{a as t,c as o,d as n}from"./index.chunk.L77BI7QD.js";var x=new t;function s(e,i,...r){let c=o.plugin(...r);return new c(n(e,i))}export{x as a,s as b};
