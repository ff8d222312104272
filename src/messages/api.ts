import type { Text } from '../domain/text.js';

export const hasUnstorableText: Text = {
  zh: '文本中不能含有 NUL 字符或不完整的 Unicode 字符。',
  en: 'Text must not contain a NUL character or half of a surrogate pair.',
};

export const badCursor: Text = {
  zh: '游标无效，请使用同一列表上一页返回的 nextCursor。',
  en: 'This cursor is not valid. Use the nextCursor of the previous page of the same list.',
};

export const required: Text = { zh: '此项必填。', en: 'This is required.' };

export const unknownField: Text = { zh: '没有这个字段。', en: 'There is no such field.' };

export const invalidRequest = (field: string, cause: string): Text => ({
  zh: `请求有误：${field ? `${field}：` : ''}${cause}`,
  en: `The request is not valid: ${field ? `${field}: ` : ''}${cause}`,
});

export const malformedJson: Text = {
  zh: '请求体不是有效的 JSON 对象。',
  en: 'The body is not a well-formed JSON object.',
};

export const notUtf8: Text = { zh: '请求体必须使用 UTF-8 编码。', en: 'The body must be encoded in UTF-8.' };

export const notJson: Text = {
  zh: '请以 Content-Type: application/json 发送请求体。',
  en: 'Send the body with Content-Type: application/json.',
};

export const unsupportedEncoding: Text = {
  zh: '不支持该请求体的字符集或压缩方式。',
  en: "The body's charset or content encoding is not supported.",
};

export const unreadableRequest: Text = {
  zh: '无法读取该请求：地址或请求体已损坏。',
  en: 'The request cannot be read: its address or its body is broken.',
};

export const bodyTooLarge = (limit: number): Text => ({
  zh: `请求体超过了 ${limit} 字节的上限。`,
  en: `The body is over the limit of ${limit} bytes.`,
});

export const nestedTooDeep = (limit: number): Text => ({
  zh: `请求体的嵌套超过了 ${limit} 层。`,
  en: `The body is nested more than ${limit} levels deep.`,
});

export const tooManyValues = (limit: number): Text => ({
  zh: `请求体中的值超过了 ${limit} 个。`,
  en: `The body holds more than ${limit} values.`,
});

export const noSuchRoute: Text = {
  zh: '没有这个接口，全部接口见 /openapi.json。',
  en: 'There is no such route. /openapi.json lists them all.',
};

export const wrongMethod = (allowed: string): Text => ({
  zh: `该接口只接受 ${allowed}。`,
  en: `This route takes only ${allowed}.`,
});

export const roleTooLow = {
  admin: { zh: '只有管理员可以执行此操作。', en: 'Only an admin may do this.' },
  manager: { zh: '只有主管或管理员可以执行此操作。', en: 'Only a manager or an admin may do this.' },
} satisfies Record<string, Text>;

export const readOnlyKey: Text = {
  zh: '这个密钥是只读的，只能查询和预览。',
  en: 'This key is read-only: it may read and preview.',
};

export const internalError: Text = {
  zh: '服务内部出错，详情已写入日志。',
  en: 'Something went wrong in the service. The log has the details.',
};

export const memberChanging: Text = {
  zh: '相关成员的账号刚刚变更，请重试。',
  en: "A member's userid has just changed. Try again.",
};

export const databaseDown: Text = {
  zh: '暂时连不上数据库，请稍后重试。',
  en: 'The database cannot be reached. Try again shortly.',
};

export const wecomFailed = (errcode: number | null): Text =>
  errcode === null
    ? { zh: '暂时连不上企业微信，请稍后重试。', en: 'WeCom cannot be reached. Try again shortly.' }
    : {
        zh: `企业微信未能处理请求（错误码 ${errcode}），请稍后重试；若持续出现，请运行 handover doctor。`,
        en: `WeCom did not serve the request (error ${errcode}). Try again shortly; if it lasts, run handover doctor.`,
      };

export const notCopiedYet: Text = {
  zh: '企业数据的首次同步尚未完成。',
  en: 'The first copy of the corp is not finished yet.',
};

export const callbackNotSetUp: Text = {
  zh: '尚未设置这个回调的 Token 和 EncodingAESKey。',
  en: "This callback's Token and EncodingAESKey are not set.",
};

export const callbackRefused = {
  malformed: { zh: '这不是企业微信格式的回调。', en: "This is not a callback in WeCom's format." },
  too_large: { zh: '回调内容过大。', en: 'The callback is too large.' },
  wrong_signature: {
    zh: '回调的签名与所配置的 Token 不符。',
    en: "The callback's signature was not made with the configured Token.",
  },
  wrong_key: {
    zh: '回调不是用所配置的 EncodingAESKey 加密的。',
    en: 'The callback was not encrypted with the configured EncodingAESKey.',
  },
  wrong_corp: { zh: '回调属于另一个企业。', en: 'The callback is addressed to another corp.' },
} satisfies Record<string, Text>;
