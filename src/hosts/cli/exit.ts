/** `person` and `unfinished` are outcomes, not errors: the report is printed as usual. */
export const EXIT = {
  ok: 0,
  failed: 1,
  input: 2,
  person: 3,
  unfinished: 4,
  interrupted: 130,
  closedPipe: 141,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_HELP = `Exit codes:
  0    it ran
  1    it failed
  2    bad arguments or settings, or no token
  3    it needs a person (run, loop, plan, status and health: only with --exit-status)
  4    work remains (run and loop: only with --exit-status)
  130  interrupted, with its work saved`;
