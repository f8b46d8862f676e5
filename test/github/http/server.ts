import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { RateLimited } from '../model/limiter.js';
import { NotModelled, Refusal } from '../model/refusal.js';
import type { World } from '../model/world.js';
import { graphqlRequest, restRequest, withoutField } from './api.js';
import type { Faults } from './faults.js';
import { GIT_PATH, gitRequest } from './git.js';
import { json, readToken, type Pending, type Reply, type Request } from './messages.js';
import { blobRequest, twirpRequest } from './results.js';
import type { Exchange, Traffic } from './traffic.js';

export class Server {
  // An idle connection that timed out under a busy client would look like a fault that no test set.
  private readonly http = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    this.serve(incoming, outgoing).catch((error: Error) => {
      // A client that gave up while sending is no fault of the server's.
      if (incoming.complete && this.http.listening) this.world.problems.push(`${incoming.url}: ${error.stack}`);
      outgoing.destroy();
    });
  });

  constructor(
    private readonly world: World,
    readonly traffic: Traffic,
    readonly faults: Faults,
  ) {}

  async listen(): Promise<void> {
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.world.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    if (!this.http.listening) return;
    const closed = once(this.http.close(), 'close');
    this.http.closeAllConnections();
    await closed;
  }

  private async serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = 'GET', url = '/', headers } = incoming;
    const sent = await buffer(incoming);
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent;
    const request = {
      method,
      url: new URL(url, this.world.url),
      headers,
      token: readToken(headers.authorization),
      body,
    };
    const pending = this.understand(request);
    const { service, summary, write } = pending;
    const login = this.world.accounts.identify(request.token)?.account.login;
    const exchange: Exchange = { service, summary, url, body: pending.body, login, write, points: 0 };
    this.traffic.log.push(exchange);

    const reply = await this.answer(pending, exchange);
    if (!reply) return void outgoing.destroy();
    exchange.status = reply.status;
    outgoing.statusCode = reply.status;
    const date = new Date(this.world.clock.now()).toUTCString();
    for (const [name, value] of Object.entries({ date, ...reply.headers })) outgoing.setHeader(name, value);
    outgoing.end(reply.body);
  }

  private understand(request: Request): Pending {
    const path = request.url.pathname;
    if (path === '/graphql' && request.method === 'POST') return graphqlRequest(this.world, request);
    if (path.startsWith('/twirp/')) return twirpRequest(this.world, request);
    if (path.startsWith('/_storage/')) return blobRequest(this.world, request);
    return GIT_PATH.test(path) ? gitRequest(this.world, request) : restRequest(this.world, request);
  }

  /** No reply means that the connection is dropped. */
  private async answer(pending: Pending, exchange: Exchange): Promise<Reply | undefined> {
    const effect = this.faults.strike(exchange);
    const perform = () => this.perform(pending, exchange);
    if (effect === undefined) return perform();
    if (effect === 'drop-request') return undefined;
    if (effect === 'drop-reply') return perform().then(() => undefined);
    if (typeof effect === 'string') return pending.refuse(new RateLimited(effect === 'rate-limit' ? undefined : 60));
    if ('status' in effect) {
      if (effect.performed) await perform();
      return pending.refuse(new Refusal(effect.status, effect.message ?? STATUS_CODES[effect.status] ?? 'Error'));
    }
    if ('error' in effect) return json(200, { data: null, errors: [effect.error] });
    if ('rejectPush' in effect) return pending.rejectPush?.(effect.rejectPush) ?? perform();
    if ('partial' in effect) return withoutField(await perform(), effect.partial);
    if ('before' in effect) await effect.before(exchange);
    const reply = await perform();
    if ('after' in effect) await effect.after(exchange);
    return reply;
  }

  private async perform(pending: Pending, exchange: Exchange): Promise<Reply> {
    try {
      return await pending.perform(exchange);
    } catch (error) {
      if (error instanceof Refusal) return pending.refuse(error);
      const { message, stack } = error as Error;
      const missing = error instanceof NotModelled;
      this.world.problems.push(missing ? message : `${exchange.summary}: ${stack}`);
      return pending.refuse(new Refusal(missing ? 501 : 500, message));
    }
  }
}
