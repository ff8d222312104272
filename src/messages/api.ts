import type { Text } from '../domain/text.js';

export const hasUnstorableText: Text = {
  zh: '文本中不能含有 NUL 字符或不完整的 Unicode 字符。',
  en: 'Text must not contain a NUL character or half of a surrogate pair.',
};

export const badCursor: Text = {
  zh: '游标无效，请使用同一列表上一页返回的 nextCursor。',
  en: 'This cursor is not valid. Use the nextCursor of the previous page of the same list.',
};
