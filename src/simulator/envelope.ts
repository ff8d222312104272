import { randomInt } from 'node:crypto';
import { encrypt, getSignature } from '@wecom/crypto';
import { credentials } from './credentials.js';

/** WeCom's two callback configurations. */
export type Target = 'app' | 'contacts';
export type Fields = Record<string, string | number | undefined>;

export function toXml(fields: Fields): string {
  const elements = Object.entries(fields).map(([name, value]) => {
    if (value === undefined) return '';
    const text =
      typeof value === 'number' ? value : `<![CDATA[${value.replaceAll(']]>', ']]]]><![CDATA[>')}]]>`;
    return `<${name}>${text}</${name}>`;
  });
  return `<xml>${elements.join('')}</xml>`;
}

/** Encrypts and signs an event for one configuration. */
export function seal(target: Target, plaintext: string, seconds: number): { path: string; body: string } {
  const ciphertext = encrypt(credentials[`${target}AesKey`], plaintext, credentials.corpId);
  const timestamp = String(seconds);
  const nonce = String(randomInt(2 ** 31));
  const signature = getSignature(credentials[`${target}Token`], timestamp, nonce, ciphertext);
  return {
    path: `/callbacks/${target}?${new URLSearchParams({ msg_signature: signature, timestamp, nonce }).toString()}`,
    body: toXml({
      ToUserName: credentials.corpId,
      Encrypt: ciphertext,
      AgentID: target === 'app' ? String(credentials.agentId) : undefined,
    }),
  };
}
