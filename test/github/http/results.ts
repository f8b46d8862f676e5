import { artifactService } from '../actions/artifacts.js';
import { cacheService } from '../actions/cache.js';
import { authenticateRuntime, type Runtime } from '../actions/environment.js';
import { NotModelled } from '../model/refusal.js';
import type { World } from '../model/world.js';
import { json, readJson, type Pending, type Request } from './messages.js';

const SERVICES: Record<string, Record<string, (runtime: Runtime, request: never) => object>> = {
  'github.actions.results.api.v1.ArtifactService': artifactService,
  'github.actions.results.api.v1.CacheService': cacheService,
};

const CODES: Record<number, string> = {
  400: 'invalid_argument',
  401: 'unauthenticated',
  404: 'not_found',
  409: 'already_exists',
};

export function twirpRequest(world: World, request: Request): Pending {
  const [, , service = '', method = ''] = request.url.pathname.split('/');
  const body = readJson(request);
  return {
    service: 'results',
    summary: `results ${method}`,
    body: body.value,
    write: false,
    perform() {
      const handle = SERVICES[service]?.[method];
      if (!handle) throw new NotModelled(`${service}/${method}`);
      body.check();
      return json(200, handle(authenticateRuntime(world, request.token), (body.value ?? {}) as never));
    },
    refuse: ({ status, message }) => json(status, { code: CODES[status] ?? 'internal', msg: message }),
  };
}

export function blobRequest(world: World, request: Request): Pending {
  return {
    service: 'results',
    summary: `blob ${request.method}`,
    write: false,
    perform: () => world.storage.serve(request),
    refuse: ({ status }) => ({ status }),
  };
}
