import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
import{e as n}from"./cli.chunk.C7YMV7KW.js";var o="auto-merge",s=".github/AUTONOMOUS_MODE";function l(e){return e?.startsWith("plate/")??!1}function i({labels:e,proposed:t}){return t?.risk&&n(e).length===0?[`risk:${t.risk}`]:[]}export{o as a,s as b,l as c,i as d};
