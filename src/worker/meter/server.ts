import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { explain, Failure } from '../../core/failure.js';
import { keyHeaderOf, readCall, refuse } from './call.js';
import { Gate } from './gate.js';
import type { Meter, MeterOptions } from './meter.js';

const LOOPBACK = '127.0.0.1';

/** A comparison with NaN is always false, which would let every request through. */
function checkAmounts({ hold, prices = {} }: MeterOptions): void {
  const rates = Object.values(prices).flatMap((p) => [p.input, p.output, p.cacheRead ?? 0, p.cacheWrite ?? 0]);
  if ([hold.tokens, hold.usd ?? 0, ...rates].every((amount) => Number.isFinite(amount) && amount >= 0)) return;
  throw new Failure('input', 'A hold or a price is negative or not a number.', 'Correct it in `.plate`.');
}

export async function serve(options: MeterOptions): Promise<Meter> {
  checkAmounts(options);
  const gate = new Gate(options);
  const key = `plate-${randomBytes(24).toString('hex')}`;
  const inFlight = new Set<Promise<void>>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.on('close', () => {
      if (!response.writableFinished) gone.abort();
    });
    try {
      const url = new URL(request.url ?? '/', `http://${LOOPBACK}`);
      const keyHeader = keyHeaderOf(request.headers, url, key);
      if (!keyHeader) {
        refuse(response, 'The meter needs its own key. Send the one in PLATE_MODEL_KEY.', 401);
        return;
      }
      await gate.pass({ ...(await readCall(request, url)), keyHeader, response, signal: gone.signal });
    } catch (error) {
      refuse(response, explain(error));
    }
  }

  const server = createServer((request, response) => {
    const handled = handle(request, response).finally(() => inFlight.delete(handled));
    inFlight.add(handled);
  });
  // Closing an idle connection races with the client's next request, and the meter lives for one work item only.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://${LOOPBACK}:${port}`,
    port,
    key,
    usage: () => gate.account.usage(),
    stopped: () => gate.stopped,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(inFlight);
      await gate.provider?.close();
      return gate.account.usage();
    },
  };
}
