import { SearchOutlined } from '@ant-design/icons';
import { Input } from 'antd';
import { useState } from 'react';
import type { Text } from '../../domain/text.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { useSettled } from './useSettled.js';

/** The box, and what to search for. */
export function useSearch(label: Text = WORDS.searchByName) {
  const [typed, setTyped] = useState('');
  const search = useSettled(typed).trim() || undefined;
  const searchBox = (
    <Input
      className="filter"
      type="search"
      allowClear
      maxLength={100}
      prefix={<SearchOutlined aria-hidden className="muted" />}
      aria-label={t(label)}
      placeholder={t(label)}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
  return { search, searchBox };
}

export const NO_MATCH = t({ zh: '没有符合条件的结果', en: 'Nothing matches' });
