import type { Language, Text } from '../../domain/text.js';

const STORED_AS = 'handover.language';

/** Fixed for the life of the page: a change reloads it, which also has the API word its sentences anew. */
export const language: Language = localStorage.getItem(STORED_AS) === 'en' ? 'en' : 'zh';

export const t = (text: Text): string => text[language];

export const locale = t({ zh: 'zh-CN', en: 'en-GB' });

export function switchLanguage(): void {
  localStorage.setItem(STORED_AS, language === 'zh' ? 'en' : 'zh');
  location.reload();
}

export const figure = (value: number): string => value.toLocaleString(locale);

export const listed = (items: string[]): string => items.join(t({ zh: '、', en: ', ' }));

export const dotted = (...parts: (string | null | undefined | false)[]): string =>
  parts.filter(Boolean).join(' · ');

/** The choices of a select or a radio group, from the names of their values. */
export const optionsOf = <Value extends string>(names: Record<Value, Text>) =>
  (Object.keys(names) as Value[]).map((value) => ({ value, label: t(names[value]) }));
