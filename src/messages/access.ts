/** Keys, sign-in and webhooks. */
import type { Text } from '../domain/text.js';

export const noCredential: Text = {
  zh: '请先登录，或在请求头中提供 Authorization: Bearer <密钥>。',
  en: 'Sign in, or send the header Authorization: Bearer <key>.',
};

export const wrongKey: Text = {
  zh: 'API 密钥无效或已被吊销。',
  en: 'The API key is wrong or has been revoked.',
};

export const tooManyWrongKeys: Text = {
  zh: 'API 密钥无效，且错误次数过多。请检查密钥后再试。',
  en: 'The API key is wrong, and has been too often. Check it before trying again.',
};

export const accessEnded: Text = {
  zh: '你的账号已停用或状态有变，请重新登录。',
  en: 'Your account is disabled or its status has changed. Sign in again.',
};

export const badCsrfToken: Text = {
  zh: '页面已过期，请刷新后重试。',
  en: 'The X-CSRF-Token header is missing or out of date. Reload the page and try again.',
};

export const badKeyName: Text = {
  zh: '密钥名称应为 1 到 64 个字符，且不能含控制字符。',
  en: 'A key name has 1 to 64 characters, none of them a control character.',
};

export const keyNameTaken = (name: string): Text => ({
  zh: `名称“${name}”已被占用，请换一个。`,
  en: `The name "${name}" is taken. Choose another.`,
});

export const unknownKey: Text = { zh: '没有这个 API 密钥。', en: 'There is no such API key.' };

export const cannotSignIn = (userid: string): Text => ({
  zh: `成员“${userid}”已停用、未激活或已离职，无法登录。`,
  en: `The member "${userid}" is disabled, not activated or has left, and cannot sign in.`,
});

export const administrator: Text = { zh: '管理员', en: 'Administrator' };

export const linkPage = {
  title: { zh: '登录 Handover', en: 'Sign in to Handover' },
  about: {
    zh: '你将以管理员身份登录。此链接只能使用一次。',
    en: 'You will be signed in as an admin. This link works once.',
  },
  button: { zh: '登录', en: 'Sign in' },
} satisfies Record<string, Text>;

/** The keys are the values of `error` in the console's `/sign-in?error=`. */
export const SIGN_IN_FAILURES = {
  expired: { zh: '登录已超时，请重新登录。', en: 'The sign-in took too long. Try again.' },
  not_member: {
    zh: '未能确认你是本企业的成员，请重新登录。',
    en: 'WeCom did not confirm that you are a member of this corp. Try again.',
  },
  no_access: {
    zh: '你的账号已停用，或不在本应用的可见范围内，请联系管理员。',
    en: 'Your account is disabled or outside the visible range of this app. Ask an admin.',
  },
  bad_link: {
    zh: '登录链接已使用或已过期，请运行 handover login 重新生成。',
    en: 'This link has been used or has expired. Run handover login for a new one.',
  },
  wecom_unavailable: {
    zh: '暂时无法通过企业微信登录，请稍后再试。',
    en: 'WeCom cannot sign you in right now. Try again later.',
  },
  too_many: { zh: '尝试次数过多，请一分钟后再试。', en: 'Too many attempts. Try again in a minute.' },
} satisfies Record<string, Text>;
export type SignInFailure = keyof typeof SIGN_IN_FAILURES;

export const unknownWebhook: Text = { zh: '没有这个 Webhook。', en: 'There is no such webhook.' };

export const badWebhookUrl: Text = {
  zh: '应为 http:// 或 https:// 地址，且不能包含用户名或密码。',
  en: 'Must be an http:// or https:// address without a user name or password.',
};

export const replayPastEnd = (lastId: number): Text => ({
  zh: `最新事件的编号是 ${lastId}，重放的起点不能超过 ${lastId + 1}。`,
  en: `The feed ends at event ${lastId}, so a replay starts at ${lastId + 1} at the latest.`,
});

export function deliveryFailure(failure: string): Text {
  if (failure === 'timeout') return { zh: '接收方未及时响应。', en: 'The endpoint did not answer in time.' };
  if (failure === 'unreachable') {
    return {
      zh: '无法连接接收方，请检查地址、网络和证书。',
      en: 'The endpoint could not be reached. Check its address, the network and its certificate.',
    };
  }
  if (failure === '410') {
    return {
      zh: '接收方返回 410，推送已停用。',
      en: 'The endpoint answered 410, which disables the webhook.',
    };
  }
  return failure.startsWith('3')
    ? {
        zh: `接收方返回 ${failure}。推送不跟随重定向，请填写最终地址。`,
        en: `The endpoint answered ${failure}. Redirects are not followed: give the final address.`,
      }
    : { zh: `接收方返回 ${failure}。`, en: `The endpoint answered ${failure}.` };
}
