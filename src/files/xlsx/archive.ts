/** An XLSX file is a zip of XML parts. They are streamed, so that a limit stops the reading at once. */
import { SaxesParser } from 'saxes';
import { fromBufferPromise, type Entry } from 'yauzl';
import { Refusal } from '../../domain/refusal.js';
import { unpacksTooLarge } from '../../messages/imports.js';

/** Room for 500,000 full rows. yauzl fails a part that is longer than it claims. */
const MAX_UNPACKED_BYTES = 300 * 1024 * 1024;
/** Sheets shrink about ten times, and at most thirty. */
const MAX_INFLATION = 100;
const HARMLESS_BYTES = 8 * 1024 * 1024;
const MAX_PARTS = 2000;
const MAX_DEPTH = 64;

export type Attributes = Partial<Record<string, string>>;

/** Elements are named without their namespace prefix. */
export interface Visitor {
  open?(element: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(element: string): void;
}

/** Walks one part. A part that is not there has no elements. */
export type Archive = (part: string, visitor: Visitor) => Promise<void>;

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

function parserFor(visitor: Visitor) {
  const parser = new SaxesParser({ xmlns: false, position: false } as const);
  let depth = 0;
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) parser.fail('nested too deep');
    visitor.open?.(localName(name), attributes);
  });
  parser.on('text', (text) => visitor.text?.(text));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('closetag', ({ name }) => {
    depth--;
    visitor.close?.(localName(name));
  });
  return parser;
}

export async function openArchive(file: Buffer): Promise<Archive> {
  let allowance = Math.min(MAX_UNPACKED_BYTES, Math.max(HARMLESS_BYTES, file.length * MAX_INFLATION));
  const tooLarge = () => new Refusal('too_large', 'file_too_large', unpacksTooLarge);
  const zip = await fromBufferPromise(file);
  if (zip.entryCount > MAX_PARTS) throw tooLarge();
  const parts = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);

  return async (part, visitor) => {
    const entry = parts.get(part.toLowerCase());
    if (!entry) return;
    allowance -= entry.uncompressedSize;
    if (allowance < 0) throw tooLarge();
    const parser = parserFor(visitor);
    const decoder = new TextDecoder('utf-8', { fatal: true });
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      parser.write(decoder.decode(chunk as Buffer, { stream: true }));
    }
    parser.close();
  };
}
