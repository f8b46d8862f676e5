import { isThrottled } from '../core/budget/pressure.js';
import { explain } from '../core/failure.js';
import type { Procedure } from '../core/procedures/catalog.js';
import { permit, type Rated } from '../core/procedures/permission.js';
import { toleranceOf } from '../core/procedures/schedule.js';
import { remembered } from '../core/remember.js';
import type { Risk } from '../core/risk/levels.js';
import { fileReader } from '../core/schema.js';
import { list, quote } from '../core/text.js';
import type { Inspection } from './inspection.js';
import { isRequirement, REQUIREMENTS, unmet } from './requirements.js';
import type { Tool } from './tool.js';
import { TOOLS } from './tools/index.js';

export interface Call {
  tool: Tool;
  /** They have passed the tool's own schema. */
  args: never;
  /** Why what it returns is only reported, if it is. */
  dry?: string;
}

export interface Prepared {
  risk: Risk;
  calls: Call[];
  /** Why it cannot run. */
  ruledOut?: { result: 'broken' | 'skipped'; reason: string };
}

const argsReader = remembered((tool: Tool) => fileReader<never>(tool.args));

function toolNamed(name: string): Tool | undefined {
  const wanted = name.trim().toLowerCase();
  return TOOLS.find((tool) => tool.name === wanted || tool.aliases?.includes(wanted));
}

export function bind({ steps, requires, source }: Procedure): Call[] | string {
  if (steps.length === 0) return `${quote(source)} has no steps`;
  const lacking = steps.flatMap(({ tool }, index) => (toolNamed(tool) ? [] : `${quote(tool)} (step ${index + 1})`));
  if (lacking.length > 0) return `${quote(source)} calls a tool that this engine lacks: ${list(lacking)}`;
  const unknown = requires.find((name) => !isRequirement(name));
  if (unknown !== undefined) return `${quote(source)} requires ${quote(unknown)}, which is not one of ${REQUIREMENTS}`;
  try {
    return steps.flatMap(({ tool: name, args }, index) => {
      const tool = toolNamed(name);
      return tool ? { tool, args: argsReader(tool)(args, `${quote(source)}, step ${index + 1}`) } : [];
    });
  } catch (error) {
    return explain(error).replace(/\.$/, '');
  }
}

export function ratingsOf({ steps }: Procedure, calls: readonly Call[]): Rated[] {
  return calls.map(({ tool, args }, index) => ({
    risk: typeof tool.risk === 'function' ? tool.risk(args) : tool.risk,
    audit: tool.audit ?? false,
    applies: steps[index]?.applies ?? false,
  }));
}

/** Checks a procedure against its tools, the matrix and its requirements, before any step runs. */
export async function prepare(inspection: Inspection, procedure: Procedure): Promise<Prepared> {
  const { snapshot } = inspection;
  const calls = bind(procedure);
  if (typeof calls === 'string')
    return { risk: procedure.risk_level, calls: [], ruledOut: { result: 'broken', reason: calls } };
  const { risk, refused, dry } = permit(
    procedure.risk_level,
    ratingsOf(procedure, calls),
    toleranceOf(snapshot, procedure.id),
    isThrottled(snapshot),
  );
  const reason = refused ?? (await unmet(inspection, procedure.requires));
  return {
    risk,
    calls: calls.map((call, index) => ({ ...call, dry: dry[index] })),
    ruledOut: reason === undefined ? undefined : { result: 'skipped', reason },
  };
}
