import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var r=["SIGINT","SIGTERM","SIGHUP"],c=1e3/4;function i(){let n=new AbortController,t=()=>{n.abort(),setTimeout(()=>{for(let o of r)process.off(o,t)},c).unref()};for(let o of r)process.on(o,t);return n.signal}export{i as a};
