import { explain, Failure } from '../../core/failure.js';
import type { Call } from './call.js';
import type { Json } from './json.js';
import type { Stop } from './meter.js';
import type { Reported, UsageReader } from './protocols/protocol.js';
import { NotSent, type Answer, type Provider } from './provider.js';
import { readText, relay } from './relay.js';
import { mayHaveRun, rejectionOf, stopOf, type Rejection } from './stops.js';

/** One try at the provider: either the client has its answer, which `finish` ends, or it has had nothing yet. */
export type Attempt = { used: Reported | 'unknown' | 'nothing' } & (
  | { answered: true; trouble: Stop | null; finish(): void }
  | { answered: false; rejection: Rejection; retryAfterMs: number }
);

export async function attempt(call: Call, body: Json | null, provider: Provider, read: UsageReader): Promise<Attempt> {
  const { response } = call;
  try {
    const answer = await provider.send(call, body);
    if (answer.status >= 300) return await failed(answer, call);
    const { reported = 'unknown', trouble, whole } = await relay(answer, call, read);
    return { used: reported, answered: true, trouble, finish: () => (whole ? response.end() : response.destroy()) };
  } catch (error) {
    const rejection: Rejection = { stop: stopOf('outage', explain(error)), scope: 'retry' };
    return { used: error instanceof NotSent ? 'nothing' : 'unknown', answered: false, rejection, retryAfterMs: 0 };
  }
}

async function failed(answer: Answer, { response }: Call): Promise<Attempt> {
  const { status, type, retryAfterMs } = answer;
  const text = await readText(answer);
  const rejection = rejectionOf(status, text);
  if (rejection) return { used: mayHaveRun(status) ? 'unknown' : 'nothing', answered: false, rejection, retryAfterMs };
  // Agents act on these: "prompt is too long" makes them compact.
  const finish = (): void => void response.writeHead(status, { 'content-type': type }).end(text);
  return { used: 'nothing', answered: true, trouble: null, finish };
}

/** A free request is tried once, and its failure stops nothing. */
export async function passFree(call: Call, provider: Provider): Promise<void> {
  const result = await attempt(call, call.route.protocol && call.body, provider, () => undefined);
  if (!result.answered) throw new Failure('refused', result.rejection.stop.message, result.rejection.stop.fix);
  result.finish();
}
