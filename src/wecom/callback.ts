import { createHash, timingSafeEqual } from 'node:crypto';
import { decrypt, getSignature } from '@wecom/crypto';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { EventSource, IncomingEvent } from '../domain/cue.js';
import { interpretEvent } from './events.js';

/** The largest real event, a change of 500 members of a group, takes about a third of this. */
export const MAX_CALLBACK_BYTES = 128 * 1024;
const MAX_DEPTH = 10;

export type CallbackErrorCode = 'malformed' | 'too_large' | 'wrong_signature' | 'wrong_key' | 'wrong_corp';

/** Its message never quotes the request. */
export class CallbackError extends Error {
  constructor(
    readonly code: CallbackErrorCode,
    detail: string,
  ) {
    super(`WeCom callback refused: ${detail}`);
    this.name = 'CallbackError';
  }
}

/** `query` is the URL's parameters, decoded once. Both methods throw `CallbackError` and nothing else. */
export interface CallbackReader {
  /** The text with which to answer WeCom's check of the URL. */
  verifyUrl(query: unknown): string;
  /** Null for a message that is authentic but of no interest. */
  read(query: unknown, body: string): IncomingEvent | null;
}

const signedQuery = z.object({ msg_signature: z.string(), timestamp: z.string(), nonce: z.string() });
const verificationQuery = signedQuery.extend({ echostr: z.string().max(MAX_CALLBACK_BYTES) });
const document = z.object({ xml: z.looseObject({}) });
const envelope = z.object({ Encrypt: z.string() });

const parser = new XMLParser({
  // Userids may be all digits, and `00123` is not `123`.
  parseTagValue: false,
  maxNestedTags: MAX_DEPTH,
});

// WeCom's XML is an optional declaration, then bare tags, text and CDATA. Holding a sender to that keeps
// DOCTYPE, entity definitions and attributes away from the parser, which runs before any signature check.
const DECLARATION = /^<\?xml [\w\s="'.-]{1,80}\?>/;
const CDATA_OR_BARE_TAG = /<!\[CDATA\[[^]*?(?:\]\]>|$)|<\/?[A-Za-z_][\w.-]{0,63} ?\/?>/g;

function parseXml(text: string): unknown {
  const xml = text.trim().replace(DECLARATION, '');
  if (!xml.endsWith('</xml>') || xml.replace(CDATA_OR_BARE_TAG, '').includes('<')) {
    throw new CallbackError('malformed', 'it is not an <xml> document of plain elements and CDATA');
  }
  return document.parse(parser.parse(xml)).xml;
}

function refusingMalformed<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof CallbackError) throw error;
    const detail =
      error instanceof z.ZodError
        ? `${error.issues[0]?.path.join('.') ?? ''} is missing or invalid`.trim()
        : `its XML is broken or over ${String(MAX_DEPTH)} levels deep`;
    throw new CallbackError('malformed', detail);
  }
}

const sha256 = (text: string) => createHash('sha256').update(text).digest();

export function createCallbackReader(options: {
  corpId: string;
  token: string;
  aesKey: string;
  source: EventSource;
}): CallbackReader {
  const { corpId, token, aesKey, source } = options;

  function decipher(ciphertext: string): { message: string; id: string } {
    try {
      return decrypt(aesKey, ciphertext);
    } catch {
      throw new CallbackError('malformed', 'its ciphertext cannot be decrypted');
    }
  }

  /** `decrypt` checks neither the signature nor the corp, and a wrong key only leaves `id` empty. */
  function open(query: z.infer<typeof signedQuery>, ciphertext: string): string {
    const signature = getSignature(token, query.timestamp, query.nonce, ciphertext);
    if (!timingSafeEqual(sha256(signature), sha256(query.msg_signature))) {
      throw new CallbackError('wrong_signature', 'its signature was not made with the configured Token');
    }
    const { message, id } = decipher(ciphertext);
    if (id === '') {
      throw new CallbackError('wrong_key', 'it was not encrypted with the configured EncodingAESKey');
    }
    if (id !== corpId) throw new CallbackError('wrong_corp', 'it is addressed to another corp id');
    return message;
  }

  return {
    verifyUrl: (query) =>
      refusingMalformed(() => {
        const { echostr, ...signed } = verificationQuery.parse(query);
        // Base64 has no spaces: one here is a `+` that reached the query parser unescaped.
        return open(signed, echostr.replaceAll(' ', '+'));
      }),

    read: (query, body) =>
      refusingMalformed(() => {
        if (Buffer.byteLength(body) > MAX_CALLBACK_BYTES) {
          throw new CallbackError('too_large', `it is over ${String(MAX_CALLBACK_BYTES)} bytes`);
        }
        const message = open(signedQuery.parse(query), envelope.parse(parseXml(body)).Encrypt);
        const event = interpretEvent(parseXml(message));
        // A retry is encrypted afresh, so only the decrypted text tells a repeat.
        return event && { id: sha256(message).toString('hex'), source, ...event };
      }),
  };
}
