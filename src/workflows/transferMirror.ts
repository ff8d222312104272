import { setCurrentDetails, upsertSearchAttributes } from '@temporalio/workflow';
import { isFinal, STATES } from '../domain/states.js';
import { searchAttributePairs, type TransferView } from '../domain/workflows.js';

const isShortText = (value: unknown) => value === null || (typeof value === 'string' && value.length <= 100);

function isView(value: unknown): value is TransferView {
  if (typeof value !== 'object' || value === null) return false;
  const { state, version, receiver, problem, deadlineInMs } = value as Record<string, unknown>;
  return (
    STATES.some((known) => known === state) &&
    Number.isInteger(version) &&
    isShortText(receiver) &&
    isShortText(problem) &&
    (deadlineInMs === null || Number.isInteger(deadlineInMs))
  );
}

/** What a child knows of its transfer and shows in the Web UI. The truth is in PostgreSQL. */
export class TransferMirror {
  private lastRetry = '';

  constructor(public view: TransferView) {
    this.show();
  }

  get isOpen(): boolean {
    return !isFinal(this.view.state);
  }

  /** Signals may be late, repeated, or typed by an operator. An end always counts: there is nothing after it. */
  accept(change: unknown): void {
    if (!isView(change) || !this.isOpen) return;
    if (isFinal(change.state) || change.version > this.view.version) this.change(change);
  }

  /** With what was just read, unless a signal has overtaken it. Null means that there is no such transfer. */
  replace(read: TransferView | null): void {
    if (read?.version === this.view.version) this.change(read);
    else this.accept(read ?? { ...this.view, state: 'cancelled' });
  }

  report(retryOutcome: string): void {
    this.lastRetry = retryOutcome;
    this.show();
  }

  private change(view: TransferView): void {
    const { state, receiver } = view;
    if (state !== this.view.state || receiver !== this.view.receiver) {
      upsertSearchAttributes(searchAttributePairs({ state, receiver }));
    }
    this.view = view;
    this.show();
  }

  private show(): void {
    const { state, receiver, problem } = this.view;
    const lines = [
      `**${state}**${receiver ? `, to \`${receiver}\`` : ''}${problem ? `: \`${problem}\`` : ''}`,
      state === 'manual' ? 'Send the signal `retry`, with no input or with a receiver: `"userid"`.' : '',
      this.lastRetry,
    ];
    setCurrentDetails(lines.filter(Boolean).join('\n\n'));
  }
}
