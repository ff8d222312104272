import type { Text } from '../domain/text.js';

export const policyRefused = (path: string, cause: Text): Text => ({
  zh: `策略中的 ${path} 有误：${cause.zh}`,
  en: `The policy is not valid at ${path}: ${cause.en}`,
});

export const unknownPolicyKey: Text = { zh: '没有这个设置项。', en: 'There is no such setting.' };

export const memberHasLeft = (userid: string): Text => ({
  zh: `成员“${userid}”已离职。`,
  en: `The member "${userid}" has left.`,
});

export const unknownTag = (name: string): Text => ({
  zh: `企业微信中没有名为“${name}”的客户标签。`,
  en: `WeCom has no customer tag named "${name}".`,
});

export const unknownTagGroup = (name: string): Text => ({
  zh: `企业微信中没有名为“${name}”的标签组。`,
  en: `WeCom has no tag group named "${name}".`,
});

export const unknownPolicyVersion = (version: number): Text => ({
  zh: `策略没有第 ${version} 版。`,
  en: `The policy has no version ${version}.`,
});

const FORMS_IN_CHINESE: Record<string, string> = {
  fallback: '各步骤不能重复，且最后一步必须是 "pool"。',
  window: '应为 "always"，或形如 "08:00-22:00" 的时段。',
  timeZone: '应为 IANA 时区名，如 Asia/Shanghai。',
};

/** The schema words its own checks in English. All but these three are checks of a duration. */
export const formInChinese = (key: string): string =>
  FORMS_IN_CHINESE[key] ?? '应为 500ms、10m、48h 这样的时长，最长 365d；轮询、确认和答复时限至少 100ms。';
