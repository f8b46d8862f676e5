import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
function o({issue:n,what:t="The engine",reason:r,fix:e}){return`${n?`#${n}`:t} waits: ${r}.${e?` ${e}`:""}`}function s(n){return n.map(t=>`- ${t}`).join(`
`)}function i(n,t){return t.length>0?[`### ${n}`,s(t)]:[]}function a(n){let t=r=>n.filter(({until:e})=>e==="person"===r).map(o);return[...i("Needs a person",t(!0)),...i("Waiting",t(!1))]}export{o as a,s as b,i as c,a as d};
