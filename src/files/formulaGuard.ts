/**
 * A spreadsheet runs a CSV cell that starts like a formula, unless an apostrophe stands before it. Text that
 * already has apostrophes there gets one more, so that reading gives back exactly what was written.
 */
const LIKE_A_FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

export const protectText = (text: string): string => (LIKE_A_FORMULA.test(text) ? `'${text}` : text);

export const unprotectText = (text: string): string =>
  text.startsWith("'") && LIKE_A_FORMULA.test(text) ? text.slice(1) : text;
