/** What the two commands share. */
import { InvalidArgumentError } from 'commander';
import { stopClusters } from './seed.js';

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

/** Such as `7`, `1-30` or `2,5-8`. */
export const seedList = (text: string): number[] =>
  text.split(',').flatMap((part) => {
    const [first, last = first, ...rest] = part.split('-').map(wholeNumber);
    if (last < first || rest.length > 0) throw new InvalidArgumentError('Give a range such as 1-30.');
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });

export function stopClustersOnSignal(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => stopClusters().then(() => process.exit(1)));
  }
}
