import type { Effect } from '../github/http/faults.js';
import type { Exchange } from '../github/http/traffic.js';
import { MINUTE } from '../github/model/clock.js';
import type { History } from './history.js';
import type { Machine } from './stage.js';

const ANY = { 'server error': 0.003, 'rate limit': 0.0015, 'secondary rate limit': 0.0015, 'expired token': 0.001 };
const BETWEEN = { 'another tick': 0.002, 'stall past the lease': 0.003, 'person in mid-tick': 0.006 };
const WRITE = {
  'death before a write': 0.008,
  'death after a write': 0.012,
  'lost reply': 0.012,
  'error after a write': 0.006,
};
/** A merge is where a person's push matters most. */
const MERGE = { 'push before a merge': 0.1 };

/** What can happen to a request. */
export function requestFaults(history: History): (request: Exchange) => Effect | undefined {
  const { luck, runner, people, stage } = history;
  const expired = new WeakSet<Machine>();
  return (request) => {
    const { service, summary, write } = request;
    const machine = runner.running.at(-1);
    if (!machine || !history.ticking) return undefined;
    if (expired.has(machine)) return { status: 401 };
    const merging = /\/pulls\/(\d+)\/merge/.exec(write ? summary : '');
    const alone = runner.running.length === 1;
    const fault = luck.fault(summary.replace(/[0-9a-f]{8,}/g, ''), {
      ...(merging && MERGE),
      ...(write && WRITE),
      ...(service === 'git' ? { 'server error': ANY['server error'] } : ANY),
      ...(service === 'graphql' && !write && { 'partial data': 0.005 }),
      ...(alone && BETWEEN),
    });
    switch (fault) {
      case 'server error':
        return { status: 502 };
      case 'error after a write':
        return { status: 502, performed: true };
      case 'rate limit':
        return 'rate-limit';
      case 'secondary rate limit':
        return 'secondary-rate-limit';
      case 'expired token':
        expired.add(machine);
        return { status: 401 };
      case 'partial data':
        return { partial: (fields) => luck.pick('field', fields) };
      case 'lost reply':
        return 'drop-reply';
      case 'death before a write':
      case 'death after a write':
        machine.dead = true;
        return fault === 'death before a write' ? 'drop-request' : 'drop-reply';
      case 'push before a merge':
        return { before: () => people.push(Number(merging?.[1]), 'RED') };
      case 'person in mid-tick':
        return { after: () => people.act() };
      case 'stall past the lease':
      case 'another tick':
        return {
          after: () => {
            if (fault === 'stall past the lease') stage.github.clock.advance(4 * MINUTE);
            return history.tickBeside();
          },
        };
      default:
        return undefined;
    }
  };
}
