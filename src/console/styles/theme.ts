import type { ThemeConfig } from 'antd';
import type { State } from '../api/types.js';

export const COLOURS = {
  primary: '#1f5fe0',
  paleBlue: '#a9c4f7',
  muted: '#626c7e',
  line: '#e8ebf1',
};

export const STATE_COLOURS: Record<State, string> = {
  completed: '#22a06b',
  initiated: '#4c86f0',
  retrying: '#f08c2e',
  manual: '#e5484d',
  pending: '#f6d788',
  cancelled: '#b9c0cd',
};

export const theme: ThemeConfig = {
  token: {
    colorPrimary: COLOURS.primary,
    colorLink: COLOURS.primary,
    colorInfo: COLOURS.primary,
    colorInfoBg: '#eef4ff',
    colorInfoBorder: '#c9dafb',
    colorSuccess: STATE_COLOURS.completed,
    colorSuccessBg: '#e9f8f1',
    colorError: '#d9363e',
    colorText: '#1b2333',
    colorTextDescription: COLOURS.muted,
    colorTextPlaceholder: '#8b94a5',
    colorBorderSecondary: COLOURS.line,
    borderRadius: 8,
    ...(matchMedia('(pointer: coarse)').matches && { controlHeight: 38, controlHeightSM: 32 }),
    motion: !matchMedia('(prefers-reduced-motion: reduce)').matches,
    fontFamily: `-apple-system, BlinkMacSystemFont, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif`,
  },
  components: {
    Button: { primaryShadow: 'none', defaultShadow: 'none', dangerShadow: 'none' },
    Form: { itemMarginBottom: 16, verticalLabelPadding: '0 0 4px' },
    Segmented: { trackBg: '#e9ecf3' },
    Table: { headerBg: '#f8f9fc', headerColor: COLOURS.muted, headerSplitColor: 'transparent' },
  },
};
