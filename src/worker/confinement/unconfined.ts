import { join } from 'node:path';
import { runProcess } from '../process.js';
import type { Confinement } from './confinement.js';
import { existingLocations, toolchainEnvironment } from './environment.js';
import { cargoHomeOf, configHomeOf, homeOf, variablesMatching, type Machine } from './machine.js';
import { CERTIFICATE_VARIABLES } from './network/trust.js';

const SYSTEM = /^(TMPDIR|TEMP|TMP|SystemRoot|ComSpec|PATHEXT|DEVELOPER_DIR|SDKROOT|(https?|no)_proxy)$/i;
const REGISTRIES =
  /^(npm_config_(registry|globalconfig|userconfig)|(YARN|COREPACK_NPM)_REGISTRY|(PIP|UV)_(EXTRA_)?INDEX_URL|PIP_FIND_LINKS|UV_(DEFAULT_)?INDEX|GO(PROXY|SUMDB|PRIVATE))$/i;

/**
 * The opt-out: plain processes with a cleared environment. They can read whatever the user can, so their package
 * managers are simply pointed at the user's own settings.
 */
export function openUnconfined(machine: Machine): Confinement {
  const config = configHomeOf(machine);
  const settings = {
    NPM_CONFIG_USERCONFIG: join(homeOf(machine), '.npmrc'),
    PIP_CONFIG_FILE: join(config, 'pip', 'pip.conf'),
    UV_CONFIG_FILE: join(config, 'uv', 'uv.toml'),
    GOENV: join(config, 'go', 'env'),
    CARGO_HOME: cargoHomeOf(machine),
  };
  return {
    env: {
      ...toolchainEnvironment(machine),
      ...existingLocations(settings, machine),
      ...variablesMatching(SYSTEM, machine),
      ...variablesMatching(new RegExp(`^(${CERTIFICATE_VARIABLES.join('|')})$`), machine),
      ...variablesMatching(REGISTRIES, machine),
    },
    runIn: () => runProcess,
    refusedHosts: () => [],
    close: () => Promise.resolve(),
  };
}
