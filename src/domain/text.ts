export const LANGUAGES = ['zh', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];

/** Something that a person reads, in both languages. */
export type Text = Record<Language, string>;
