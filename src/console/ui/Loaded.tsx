/** The loading, empty and error states of everything that is read. */
import { Alert, Button, Empty, Skeleton } from 'antd';
import type { ReactNode } from 'react';
import { errorText } from '../api/client.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';

export interface Read<Data> {
  data: Data | undefined;
  error: unknown;
  refetch: () => unknown;
}

export const Loading = () => (
  <div role="status" aria-label={t({ zh: '加载中', en: 'Loading' })}>
    <Skeleton active />
  </div>
);

export const Nothing = ({ children }: { children: ReactNode }) => (
  <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={children} />
);

export const Failure = ({ error, action }: { error: unknown; action?: ReactNode }) =>
  error ? <Alert type="error" showIcon title={errorText(error)} action={action} /> : null;

/** What was read before stays in sight, below the error, when a later read fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Read<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = query;
  const retry = (
    <Button size="small" onClick={() => void refetch()}>
      {t(WORDS.retry)}
    </Button>
  );
  return (
    <>
      <Failure error={error} action={retry} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
