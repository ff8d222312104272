export const OPEN_STATES = ['pending', 'initiated', 'retrying', 'manual'] as const;
export const STATES = [...OPEN_STATES, 'completed', 'cancelled'] as const;
export type State = (typeof STATES)[number];

export const WAITS = [
  'approval',
  'consent',
  'start',
  'undo',
  'slot',
  'daily_limit',
  'claim',
  'paused',
  'other_transfer',
] as const;
export type WaitingFor = (typeof WAITS)[number];

const NEXT: Record<State, readonly State[]> = {
  pending: ['initiated', 'manual', 'cancelled', 'completed'],
  initiated: ['pending', 'retrying', 'manual', 'cancelled', 'completed'],
  retrying: ['pending', 'manual', 'cancelled', 'completed'],
  manual: ['pending', 'cancelled', 'completed'],
  completed: [],
  cancelled: [],
};

export const statesLeadingTo = (target: State): State[] =>
  STATES.filter((state) => NEXT[state].includes(target));

export const isFinal = (state: State): boolean => NEXT[state].length === 0;
