import{createRequire as plateRequire}from'node:module';const require=plateRequire(import.meta.url);
var e=["unblock","advance-epic","run-procedure","mend-setup","approve-epic","mend-fragments","mend-evidence","remove-compiled","research-question","write-goals","plan-epic","cut-release","review-costs"];export{e as a};
