/**
 * Reads a workbook from its XML. The ready-made readers give an empty cell for `#N/A` or a formula without a
 * result, or hold a whole sheet before any limit can apply; in an import, an empty cell clears a value.
 */
import { posix } from 'node:path';
import { Refusal } from '../../domain/refusal.js';
import { damagedWorkbook, severalSheets } from '../../messages/imports.js';
import { tableIn, unreadable, type HeaderTest, type Table } from '../table.js';
import { openArchive, type Archive, type Attributes } from './archive.js';
import { readRows, readSharedStrings } from './cells.js';
import { readNumberFormats } from './numbers.js';

async function elementsOf(archive: Archive, part: string, name: string): Promise<Attributes[]> {
  const found: Attributes[] = [];
  await archive(part, {
    open(element, attributes) {
      if (element === name) found.push(attributes);
    },
  });
  return found;
}

/** The parts that a part refers to, each by its id and by its type. */
async function partsRelatedTo(archive: Archive, part: string): Promise<Map<string | undefined, string>> {
  const { dir, base } = posix.parse(part);
  const links = await elementsOf(archive, posix.join(dir, '_rels', `${base}.rels`), 'Relationship');
  return new Map(
    links.flatMap(({ Id: id, Type: type = '', Target: target = '' }) =>
      [id, posix.basename(type)].map((key) => [key, posix.resolve('/', dir, target).slice(1)] as const),
    ),
  );
}

async function tablesIn(archive: Archive, isHeader: HeaderTest) {
  const workbook = (await partsRelatedTo(archive, '')).get('officeDocument') ?? '';
  const sheets = await elementsOf(archive, workbook, 'sheet');
  if (sheets.length === 0) throw unreadable(damagedWorkbook);
  const parts = await partsRelatedTo(archive, workbook);
  const [settings] = await elementsOf(archive, workbook, 'workbookPr');
  const from1904 = ['1', 'true'].includes(settings?.date1904 ?? '');
  const shared = {
    strings: await readSharedStrings(archive, parts.get('sharedStrings') ?? ''),
    numberText: await readNumberFormats(archive, parts.get('styles') ?? '', from1904),
  };

  const tables: { name: string; table: Table }[] = [];
  for (const { name = '', state = 'visible', ...others } of sheets) {
    if (state !== 'visible') continue;
    const link = Object.entries(others).find(([attribute]) => attribute.endsWith(':id'))?.[1];
    const table = tableIn(await readRows(archive, parts.get(link) ?? '', shared), isHeader);
    if (table) tables.push({ name, table });
  }
  return tables;
}

/** The one visible sheet that has the header. Others, such as a page of notes, are let be. */
export async function readWorkbook(file: Buffer, isHeader: HeaderTest): Promise<Table | null> {
  const tables = await openArchive(file)
    .then((archive) => tablesIn(archive, isHeader))
    .catch((error: unknown) => {
      throw error instanceof Refusal ? error : unreadable(damagedWorkbook);
    });
  const filled = tables.filter(({ table }) => table.rows.length > 0);
  if (filled.length > 1) throw unreadable(severalSheets(filled.map(({ name }) => name)));
  return (filled[0] ?? tables[0])?.table ?? null;
}
