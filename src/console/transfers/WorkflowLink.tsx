import { ExportOutlined } from '@ant-design/icons';
import { useSession } from '../shell/session.js';
import { t } from '../words/language.js';

export function WorkflowLink({ url }: { url: string | null }) {
  if (!useSession().isManager || !url) return null;
  return (
    <p className="small">
      <a href={url} target="_blank" rel="noreferrer">
        {t({ zh: '在 Temporal 中查看执行记录', en: 'See the execution in Temporal' })}{' '}
        <ExportOutlined aria-hidden />
      </a>
    </p>
  );
}
