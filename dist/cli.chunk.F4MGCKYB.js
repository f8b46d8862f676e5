import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
function l(u){let e=new WeakMap;return n=>{let t=e.get(n);if(t!==void 0||e.has(n))return t;let a=u(n);return e.set(n,a),a}}function r(u){let e;return()=>e??=u()}export{l as a,r as b};
