const procedure = (id: string, risk: string) => ({
  [`.agentic/procedures/${id}.json`]: JSON.stringify({
    id,
    cadence: 'manual',
    risk_level: risk,
    steps: [{ tool: 'plate_costs' }],
  }),
});

/** One procedure within the stories' tolerance, and one above it. */
export const CHORES = { ...procedure('tally', 'low'), ...procedure('daring', 'high') };
