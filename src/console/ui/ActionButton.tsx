import { useMutation, useQueryClient } from '@tanstack/react-query';
import { App, Button, type ButtonProps } from 'antd';
import { errorText } from '../api/client.js';

export interface Action<Input, Result> {
  act: (input: Input) => Promise<Result>;
  /** What to say when it has worked. */
  done?: string;
  onDone?: (result: Result) => unknown;
}

/** A write may change any list or count, so all that is in sight is read again after it. */
export function useAction<Input, Result>(
  { act, done, onDone }: Action<Input, Result>,
  { showsOwnError = false } = {},
) {
  const { message } = App.useApp();
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn: act,
    onSuccess(result) {
      if (done) message.success(done);
      onDone?.(result);
    },
    onError(error) {
      if (!showsOwnError) message.error(errorText(error), 6);
    },
    onSettled: () => queryClient.invalidateQueries(),
  });
}

export function ActionButton<Result>({
  act,
  done,
  onDone,
  ...button
}: Action<undefined, Result> & ButtonProps) {
  const action = useAction({ act, done, onDone });
  return <Button {...button} loading={action.isPending} onClick={() => action.mutate(undefined)} />;
}
