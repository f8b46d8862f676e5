import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var o=`

_Cut short to fit._`;function g(n,t=6e4){if(Buffer.byteLength(n)<=t)return n;let r=Buffer.from(n).subarray(0,Math.max(0,t-o.length)).toString();return r.slice(0,Math.max(0,r.lastIndexOf(`
`)))+o}function a(...n){return n.filter(Boolean).join(`

`)}function f(n,t=""){let r=(n.match(/`+/g)??[]).reduce((i,s)=>Math.max(i,s.length),2),e="`".repeat(r+1);return`${e}${t}
${n}
${e}`}function u(n,t){let r=e=>`| ${e.map(i=>i.replace(/(?<!\\)\\*\|/g,"\\|")).join(" | ")} |`;return[n,n.map(()=>"---"),...t].map(r).join(`
`)}function l(n,t,r=String){let e=t;return n.filter(i=>(e-=Buffer.byteLength(r(i))+5)>=0)}function c(n,t){return a(`<details><summary>${n}</summary>`,t,"</details>")}export{g as a,a as b,f as c,u as d,l as e,c as f};
