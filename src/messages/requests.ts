import type { Text } from '../domain/text.js';

export const keyReused: Text = {
  zh: '这个 Idempotency-Key 已用于另一个不同的请求，请换一个。',
  en: 'This Idempotency-Key was used for a different request. Use a new one.',
};

export const unknownMember = (userid: string): Text => ({
  zh: `没有账号为“${userid}”的成员。`,
  en: `There is no member with the userid "${userid}".`,
});

export const otherCorp = (storedCorpId: string): Text => ({
  zh: `这个数据库属于企业 ${storedCorpId}，与 WECOM_CORP_ID 不符。每个企业需要单独的数据库。`,
  en: `This database belongs to the corp ${storedCorpId}, not to the one in WECOM_CORP_ID. Each corp needs a database of its own.`,
});
