/** What is wrong with the installation, and how to mend it. */
import type { SuspensionCause } from '../domain/member.js';
import type { Text } from '../domain/text.js';

export interface Trouble {
  reason: Text;
  remedy: Text;
}

export const pausedByHand: Trouble = {
  reason: { zh: '管理员已暂停发起转接。', en: 'An admin has paused sending.' },
  remedy: {
    zh: '由管理员恢复即可，等待中的转接会自动继续。',
    en: 'An admin can resume it; waiting transfers then go on.',
  },
};

const REMEDIES: { errcodes: number[]; remedy: Text }[] = [
  {
    errcodes: [40001, 40013, 40091, 41002, 41004, 45031, 40056, 301002],
    remedy: {
      zh: '请对照企业微信管理后台，核对 WECOM_CORP_ID、WECOM_AGENT_ID 和 WECOM_SECRET。',
      en: "Check WECOM_CORP_ID, WECOM_AGENT_ID and WECOM_SECRET against WeCom's admin console.",
    },
  },
  {
    errcodes: [60020],
    remedy: {
      zh: '请在企业微信管理后台把本服务器的出口 IP 加入应用的“企业可信IP”。',
      en: "In WeCom's admin console, add this server's outgoing IP address to the app's trusted IPs (企业可信IP).",
    },
  },
  {
    errcodes: [48001, 48002, 84074],
    remedy: {
      zh: '请在企业微信管理后台的“客户联系 → 可调用接口的应用”中加入本应用。',
      en: "In WeCom's admin console, list the app under 客户联系 → 可调用接口的应用.",
    },
  },
];

const ASK_THE_DOCTOR: Text = {
  zh: '请运行 handover doctor 查明原因。',
  en: 'Run handover doctor to find the cause.',
};

export function pausedByFault(errcode: number | null): Trouble {
  const code =
    errcode === null ? { zh: '', en: '' } : { zh: `（错误码 ${errcode}）`, en: ` (error ${errcode})` };
  return {
    reason: {
      zh: `企业微信报告配置有误${code.zh}，已暂停发起转接，修复后会自动恢复。`,
      en: `WeCom reports a fault in the set-up${code.en}. Sending is paused, and resumes by itself once that is mended.`,
    },
    remedy:
      REMEDIES.find(({ errcodes }) => errcode !== null && errcodes.includes(errcode))?.remedy ??
      ASK_THE_DOCTOR,
  };
}

export const suspensions: Record<SuspensionCause, Trouble> = {
  full: {
    reason: {
      zh: '该成员的客户数已达企业微信上限。',
      en: 'This member has as many customers as WeCom allows.',
    },
    remedy: {
      zh: '请为其腾出名额或扩容，然后解除暂停。',
      en: 'Make room for more customers, then lift the suspension.',
    },
  },
  unverified: {
    reason: { zh: '该成员尚未完成实名认证。', en: 'This member has not verified their real name.' },
    remedy: {
      zh: '请其在企业微信中完成实名认证，然后解除暂停。',
      en: 'Have them verify it in WeCom, then lift the suspension.',
    },
  },
  not_activated: {
    reason: { zh: '该成员尚未激活企业微信。', en: 'This member has not activated WeCom.' },
    remedy: {
      zh: '请其登录企业微信，然后解除暂停。',
      en: 'Have them sign in to WeCom, then lift the suspension.',
    },
  },
  maybe_renamed: {
    reason: {
      zh: '该账号刚出现，而一位同名成员已不在通讯录中，可能是同一人改了账号。',
      en: 'This account is new and a member of the same name is missing, so it may be one person with a changed userid.',
    },
    remedy: {
      zh: '若是同一人，收到企业微信的通知后会自动合并；若不是，请解除暂停。',
      en: "If it is, WeCom's event will join the two. If it is somebody else, lift the suspension.",
    },
  },
};

export const silentCallbacks = (url: string): Text => ({
  zh: `企业微信中发生了变动，却没有收到回调。转接仍会靠轮询完成，只是更慢。请在管理后台核对回调地址 ${url} 及其 Token 和 EncodingAESKey。`,
  en: `Things changed in WeCom and no callback told of it. Polling still finishes transfers, more slowly. In WeCom's admin console, check the address ${url}, its Token and its EncodingAESKey.`,
});
