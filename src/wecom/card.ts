import type { WeComApi } from './api.js';

type Card = Parameters<WeComApi['sendCard']>[0];

const MAX_CHARACTERS = { title: 128, description: 512, button: 4 };

/** WeCom documents no way to escape markup, so angle brackets become their full-width twins. */
const plain = (text: string) => text.replaceAll('<', '＜').replaceAll('>', '＞');

function shorten(text: string, max: number): string {
  const characters = Array.from(text);
  if (characters.length <= max) return text;
  const kept = characters.slice(0, max - 1).join('');
  return `${kept.replace(/<[^>]*$/, '')}…`;
}

/** WeCom reads `|` as a separator and `@all` as the whole corp. No member has such a userid. */
export const namesOneMember = (userid: string): boolean => /^[^@|][^|]*$/.test(userid);

export function textCard({ title, lines, url, button }: Card) {
  return {
    title: shorten(plain(title), MAX_CHARACTERS.title),
    description: shorten(lines.map(plain).join('<br>'), MAX_CHARACTERS.description),
    url,
    btntxt: shorten(plain(button), MAX_CHARACTERS.button),
  };
}
