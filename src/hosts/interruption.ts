/** Aborts on the first SIGINT or SIGTERM, so that work can be saved. A second one ends the process as usual. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => {
    process.off('SIGINT', abort).off('SIGTERM', abort);
    controller.abort();
  };
  process.on('SIGINT', abort).on('SIGTERM', abort);
  return controller.signal;
}
