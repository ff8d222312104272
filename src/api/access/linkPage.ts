import escapeHtml from 'escape-html';
import type { Language } from '../../domain/text.js';
import { linkPage as words } from '../../messages/access.js';

/** Chat programs fetch a link to preview it, so only this page's button uses the link up. */
export const linkPage = (token: string, language: Language): string => `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>${words.title[language]}</title>
<style>
  body { font: 16px/1.6 system-ui, sans-serif; margin: 0; padding: 20vh 1rem 0; background: #f5f5f5; color: #1f1f1f }
  form { max-width: 22rem; margin: auto; padding: 2rem; border-radius: 8px; background: #fff; text-align: center }
  h1 { margin: 0; font-size: 1.4rem }
  button { width: 100%; padding: .6rem; border: 0; border-radius: 6px; background: #0958d9; color: #fff; font: inherit; cursor: pointer }
</style>
<form method="post" action="?token=${escapeHtml(encodeURIComponent(token))}">
  <h1>${words.title[language]}</h1>
  <p>${words.about[language]}</p>
  <button autofocus>${words.button[language]}</button>
</form>
</html>`;
