import { vitalsLines } from '../../report/health.js';
import { readVitals } from '../checks/health.js';
import type { Tool } from '../tool.js';

export const health: Tool<object> = {
  name: 'plate_health',
  description: "Reports PLATE's health check. It writes nothing.",
  risk: 'low',
  args: { type: 'object', additionalProperties: false, properties: {} },
  run: async (context) => ({ report: vitalsLines(await readVitals(context)) }),
};
