/** The writes of a procedure's run. */
export type ProcedureWrite =
  | { kind: 'openFinding'; procedure: string; title: string; body: string; labels: string[] }
  | { kind: 'editFinding'; issue: number; title: string; body: string; state: 'open' | 'closed' }
  | { kind: 'tellFinding'; issue: number; text: string }
  | { kind: 'assignFinding'; issue: number; login: string }
  | { kind: 'pushProposal'; branch: string; commit: string; expected: string | null; base: string; tested: boolean }
  | { kind: 'openProposal'; branch: string; title: string; body: string; label: string }
  | { kind: 'editProposal'; pull: number; title: string; body: string }
  | { kind: 'logRun'; key: string; text: string };
