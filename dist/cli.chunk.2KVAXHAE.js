import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
function r(t,n=0){return new Date(Date.parse(t)+n).toISOString()}function e(t){return t.slice(0,10)}export{r as a,e as b};
