/** What `handover doctor` finds, and where it is mended. */
import type { Text } from '../domain/text.js';
import type { Trouble } from './status.js';

export const CHECKS = {
  secret: { zh: 'Secret', en: 'Secret' },
  trustedIp: { zh: '可信 IP', en: 'Trusted IP' },
  permission: { zh: '客户联系权限', en: 'Customer contact' },
  visibility: { zh: '可见范围', en: 'Visible range' },
  appCallback: { zh: '应用回调', en: 'App callback' },
  contactsCallback: { zh: '通讯录回调', en: 'Contacts callback' },
  database: { zh: '数据库', en: 'Database' },
  temporal: { zh: 'Temporal', en: 'Temporal' },
  worker: { zh: 'Worker', en: 'Worker' },
} satisfies Record<string, Text>;
export type Check = keyof typeof CHECKS;

const APP_PAGE = '应用管理 → 自建';
const onAppPage = (zh: string, en: string): Text => ({
  zh: `在管理后台“${APP_PAGE}”中打开本应用，${zh}`,
  en: `In WeCom's admin console, open the app under ${APP_PAGE} and ${en}`,
});

const START: Text = { zh: '请运行 handover serve。', en: 'Run handover serve.' };

export const notChecked = (first: Check): Text => ({
  zh: `未检查：请先解决“${CHECKS[first].zh}”。`,
  en: `Not checked until "${CHECKS[first].en}" passes.`,
});

export const passed = {
  secret: { zh: '企业微信接受了企业 ID 和 Secret。', en: 'WeCom accepts the corp id and the secret.' },
  trustedIp: { zh: '企业微信接受本机的调用。', en: 'WeCom accepts calls from this machine.' },
  permission: { zh: '应用可以调用客户联系接口。', en: 'The app may call the customer-contact API.' },
  visibility: (members: number, serving: number): Text => ({
    zh: `应用可见 ${members} 名成员，其中 ${serving} 名可以添加客户。请核对人数：企业微信不会提示遗漏了谁。`,
    en: `The app sees ${members} members, of whom ${serving} may have customers. Check these numbers: WeCom does not say whom it leaves out.`,
  }),
  callback: (url: string): Text => ({
    zh: `${url} 从本机访问时通过了验证。`,
    en: `${url} passes the verification when asked from this machine.`,
  }),
  database: {
    zh: '可以连接，且适用于当前版本和本企业。',
    en: 'It answers, and suits this release and corp.',
  },
  temporal: (namespace: string): Text => ({
    zh: `可以连接，命名空间“${namespace}”存在。`,
    en: `It answers, and has the namespace "${namespace}".`,
  }),
  worker: (count: number): Text => ({
    zh: `最近两分钟内有 ${count} 个 worker 在领取任务。`,
    en: `Workers that asked for work in the last two minutes: ${count}.`,
  }),
};

export const notCreatedYet = (folder: string): Text => ({
  zh: `内置服务，尚未创建。handover serve 会在 ${folder} 中创建。`,
  en: `Embedded, and not made yet. handover serve makes it in ${folder}.`,
});

export const wecomUnreachable = (detail: string): Trouble => ({
  reason: { zh: `企业微信没有给出可用的答复（${detail}）。`, en: `WeCom gave no usable answer (${detail}).` },
  remedy: {
    zh: '请检查 WECOM_API_URL 和本机的出站网络，然后重试。',
    en: "Check WECOM_API_URL and this machine's way to it, then try again.",
  },
});

const refusing = (what: Text, remedy: Text) => (errcode: number) => ({
  reason: { zh: `${what.zh}（错误码 ${errcode}）。`, en: `${what.en} (error ${errcode}).` },
  remedy,
});

export const refusals = {
  secret: refusing(
    { zh: '企业微信拒绝了企业 ID 或 Secret', en: 'WeCom refuses the corp id or the secret' },
    onAppPage(
      '确认应用已启用，并将其 Secret 填入 WECOM_SECRET。WECOM_CORP_ID 见“我的企业 → 企业信息”。请勿反复尝试，否则 IP 会被封禁一小时。',
      'see that it is enabled and that WECOM_SECRET is its Secret. WECOM_CORP_ID is under 我的企业 → 企业信息. Do not keep trying: WeCom then bans the IP address for an hour.',
    ),
  ),
  trustedIp: refusing(
    { zh: '本机的出口 IP 不在可信列表中', en: "This machine's outgoing IP address is not trusted" },
    onAppPage(
      '把该 IP 加入“企业可信IP”，约一分钟后生效。',
      'add it to 企业可信IP. That takes a minute to apply.',
    ),
  ),
  permission: refusing(
    { zh: '应用无权调用客户联系接口', en: 'The app may not call the customer-contact API' },
    {
      zh: '请在管理后台“客户联系 → 可调用接口的应用”中加入本应用。',
      en: "In WeCom's admin console, list the app under 客户联系 → 可调用接口的应用.",
    },
  ),
  throttled: refusing(
    { zh: '企业微信正在限制调用', en: 'WeCom is limiting our calls' },
    {
      zh: '请一分钟后重试。若此前多次用错 Secret，需等待一小时。',
      en: 'Try again in a minute, or in an hour if a wrong secret was tried many times.',
    },
  ),
  other: refusing(
    { zh: '企业微信拒绝了调用', en: 'WeCom refuses the call' },
    {
      zh: '请确认 WECOM_SECRET 属于自建应用，并在 https://developer.work.weixin.qq.com/document/path/90313 查阅该错误码。',
      en: "See that WECOM_SECRET is a self-built app's, and look the code up at https://developer.work.weixin.qq.com/document/path/90313.",
    },
  ),
};

const WIDEN = onAppPage(
  '把所有销售及其主管所在的部门加入“可见范围”。',
  'add the departments of all salespeople and their managers to 可见范围.',
);

export const seesNobody: Trouble = {
  reason: { zh: '应用看不到任何部门的成员。', en: 'The app sees no member of any department.' },
  remedy: WIDEN,
};

export const nobodyServes: Trouble = {
  reason: {
    zh: '应用可见的成员中，没有人可以添加客户。',
    en: 'None of the members whom the app sees may have customers.',
  },
  remedy: {
    zh: `${WIDEN.zh}并在“客户联系 → 使用范围”中加入销售人员。`,
    en: `${WIDEN.en} Also list the salespeople under 客户联系 → 使用范围.`,
  },
};

const CALLBACK_PAGES = {
  app: `${APP_PAGE} → 接收消息`,
  contacts: '管理工具 → 通讯录同步 → 设置接收事件服务器',
};

export const callbackUnreachable = (url: string, detail: string): Trouble => ({
  reason: {
    zh: `${url} 没有给出 Handover 的答复（${detail}）。`,
    en: `Handover does not answer at ${url} (${detail}).`,
  },
  remedy: {
    zh: `${START.zh}并确认 HANDOVER_PUBLIC_URL 能到达它，代理不改动查询参数。`,
    en: `${START.en} See that HANDOVER_PUBLIC_URL leads to it, and that any proxy passes the query on unchanged.`,
  },
});

export function callbackKeysDiffer(url: string, source: keyof typeof CALLBACK_PAGES): Trouble {
  const prefix = `WECOM_${source.toUpperCase()}`;
  return {
    reason: {
      zh: `${url} 上的服务使用的 Token、EncodingAESKey 或企业 ID 与当前设置不同。`,
      en: `The server at ${url} runs with another Token, EncodingAESKey or corp id than is set here.`,
    },
    remedy: {
      zh: `请把管理后台“${CALLBACK_PAGES[source]}”中的值填入 ${prefix}_TOKEN 和 ${prefix}_AES_KEY，然后重启。`,
      en: `Set ${prefix}_TOKEN and ${prefix}_AES_KEY to the values under ${CALLBACK_PAGES[source]} in WeCom's admin console, and restart it.`,
    },
  };
}

export const noPublicUrl = (url: string): Trouble => ({
  reason: {
    zh: `${url} 通过了验证，但企业微信访问不到这个地址。`,
    en: `${url} passes the verification, but WeCom cannot reach such an address.`,
  },
  remedy: {
    zh: '请设置 HANDOVER_PUBLIC_URL。在此之前，变动只能靠轮询发现。',
    en: 'Set HANDOVER_PUBLIC_URL. Until then, only the poll finds changes.',
  },
});

export const noContactsCallback: Text = {
  zh: '未设置（可选）。离职由应用回调和轮询发现。',
  en: "Not set up, and optional. The app's callback and the poll find departures.",
};

const failing = (remedy: Text) => (detail: string) => ({ reason: { zh: detail, en: detail }, remedy });

export const databaseFails = failing({
  zh: '请检查 DATABASE_URL（内置数据库则检查 HANDOVER_DATA_DIR）。',
  en: 'Check DATABASE_URL, or HANDOVER_DATA_DIR for the embedded database.',
});

export const temporalFails = failing({
  zh: '请检查 TEMPORAL_ADDRESS、TEMPORAL_NAMESPACE，以及 API 密钥或证书。',
  en: 'Check TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, and the API key or the certificates.',
});

export const noWorker = (taskQueue: string): Trouble => ({
  reason: {
    zh: `没有 worker 在领取任务队列“${taskQueue}”的任务。`,
    en: `No worker asks for work on the task queue "${taskQueue}".`,
  },
  remedy: START,
});
