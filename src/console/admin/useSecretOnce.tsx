import { App, Typography } from 'antd';
import { t } from '../words/language.js';

/** Shows a secret that the API will never give again. */
export function useSecretOnce(title: string) {
  const { modal } = App.useApp();
  return (secret: string | null) =>
    modal.success({
      title,
      centered: true,
      width: 560,
      okText: t({ zh: '我已保存', en: 'I have saved it' }),
      content: (
        <div className="stack close">
          {t({
            zh: '只显示这一次，请立即复制并妥善保存。',
            en: 'It is shown this once. Copy it now and keep it safe.',
          })}
          <Typography.Text code copyable>
            {secret}
          </Typography.Text>
        </div>
      ),
    });
}
