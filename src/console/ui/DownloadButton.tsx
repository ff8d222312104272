import { DownloadOutlined } from '@ant-design/icons';
import { ActionButton } from './ActionButton.js';

export const AS_WORKBOOK = { params: { query: { format: 'xlsx' } }, parseAs: 'blob' } as const;

interface DownloadProps {
  label: string;
  fileName: string;
  read: () => Promise<{ data?: Blob }>;
}

/** Unlike a link, it asks in the console's language and shows a refusal in words. */
export function DownloadButton({ label, fileName, read }: DownloadProps) {
  function save({ data = new Blob() }) {
    const href = URL.createObjectURL(data);
    Object.assign(document.createElement('a'), { href, download: `${fileName}.xlsx` }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <ActionButton icon={<DownloadOutlined aria-hidden />} act={read} onDone={save}>
      {label}
    </ActionButton>
  );
}
