/** Resolves at Ctrl-C or SIGTERM. Later signals are ignored, since npm passes the terminal's on a second time. */
export const interrupted = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
