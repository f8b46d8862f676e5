import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var e=class extends Error{constructor(s,t,a=""){super(t);this.kind=s;this.fix=a}kind;fix};function r(n){return n instanceof e?`${n.message} ${n.fix}`.trim():n instanceof Error?n.message:String(n)}export{e as a,r as b};
