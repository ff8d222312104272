import { SwapOutlined } from '@ant-design/icons';
import { LinkButton } from '../ui/LinkButton.js';
import { t } from '../words/language.js';
import { TITLES } from '../words/titles.js';

export const HandoverLink = () => (
  <LinkButton type="primary" to="/handover" icon={<SwapOutlined aria-hidden />}>
    {t(TITLES.handover)}
  </LinkButton>
);
