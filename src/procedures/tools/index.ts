import type { Tool } from '../tool.js';
import { agent } from './agent.js';
import { costs, updateCostsMd } from './costs.js';
import { planEpic } from './plan-epic.js';

/** Every tool that a step may call. */
export const TOOLS: readonly Tool[] = [
  // The user's own chores.
  agent,
  // Upkeep.
  costs,
  updateCostsMd,
  // Planning.
  planEpic,
];
