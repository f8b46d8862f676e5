import { SECOND } from '../core/time.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm and other wrappers pass on a Ctrl-C that the terminal has already sent us, so one press can arrive twice. */
const ECHO = SECOND / 4;

/** Aborts on the first signal to stop, so that work can be saved. A second one ends the process as usual. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    controller.abort();
    setTimeout(() => {
      for (const signal of SIGNALS) process.off(signal, abort);
    }, ECHO).unref();
  };
  for (const signal of SIGNALS) process.on(signal, abort);
  return controller.signal;
}
