import assert from 'node:assert/strict';
import { strToU8, zipSync } from 'fflate';
import { readTable } from '../../src/files/readTable.js';
import { MAX_FILE_BYTES, MAX_ROWS } from '../../src/files/table.js';
import { NO_RESULT } from '../../src/files/values.js';
import { writeTable } from '../../src/files/writeTable.js';

const read = (file: Buffer | string) => readTable(Buffer.from(file), (cells) => cells.includes('id'));
const cellsOf = async (file: Buffer | string) => (await read(file))?.rows.map((row) => row.cells);
const refusal = (file: Buffer | string, cause: RegExp) =>
  assert.rejects(read(file), (error: any) => cause.test(error.text.en));

describe('reading CSV', () => {
  it('decodes short files in GBK, UTF-8 and UTF-16', async () => {
    const text = 'id,region\r\n1,华东\r\n';
    const files = [
      Buffer.concat([Buffer.from('id,region\r\n1,'), Buffer.from('bbaab6ab', 'hex')]),
      text,
      `\uFEFF${text}`,
      Buffer.from(`\uFEFF${text}`, 'utf16le'),
      Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
      Buffer.from(text, 'utf16le'),
    ];
    for (const file of files) assert.deepEqual(await cellsOf(file), [['1', '华东']]);
  });

  it('finds the delimiter and the header, and numbers rows as a spreadsheet does', async () => {
    for (const delimiter of [',', '\t', ';']) {
      const file = '"a, title"\n\nx¦id¦y\r\n"two\nlines"¦¦z\n¦¦\n\n¦ "0¦7" ¦="007"'.replaceAll(
        '¦',
        delimiter,
      );
      assert.deepEqual((await read(file))?.rows, [
        { number: 4, cells: ['two\nlines', '', 'z'] },
        { number: 7, cells: ['', `0${delimiter}7`, '007'] },
      ]);
    }
  });

  it('refuses what is too large or no table', async () => {
    await refusal(Buffer.alloc(MAX_FILE_BYTES + 1), /larger than 50 MB/);
    await refusal(`id\n${'1\n'.repeat(MAX_ROWS + 1)}`, /more than 500,000 rows/);
    await refusal(`id${','.repeat(300_000)}`, /a line of more than/);
    await refusal('id,a\n1,b\n2,"c\n3,d', /row 3 is never closed/);
    await refusal(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), /neither XLSX nor text/);
    await refusal(Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old XLS/);
  });
});

describe('reading XLSX', () => {
  const header = '<row><c t="inlineStr"><is><t>id</t></is></c></row>';
  const links = (targets: string[][]) =>
    `<Relationships>${targets.map(([type, target], id) => `<Relationship Id="r${id}" Type="x/${type}" Target="${target}"/>`).join('')}</Relationships>`;

  function workbook(sheets: string[], settings = ''): Buffer {
    const parts = {
      '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
      'xl/workbook.xml': `<workbook>${settings}${sheets.map((_, id) => `<sheet name="S${id}" r:id="r${id}"/>`).join('')}</workbook>`,
      'xl/_rels/workbook.xml.rels': links([
        ...sheets.map((_, id) => ['worksheet', `/xl/${id}.xml`]),
        ['styles', 'styles.xml'],
        ['sharedStrings', 'strings.xml'],
      ]),
      'xl/styles.xml': `<s><numFmt numFmtId="170" formatCode="0000"/><numFmt numFmtId="171" formatCode="[Red]0&quot;d&quot;"/>
        <cellXfs><xf/><xf numFmtId="31"/><xf numFmtId="170"/><xf numFmtId="171"/></cellXfs></s>`,
      'xl/strings.xml': '<sst><si><r><t>华</t></r><r><t>东</t></r><rPh><t>huadong</t></rPh></si></sst>',
      ...Object.fromEntries(sheets.map((rows, id) => [`xl/${id}.xml`, `<worksheet>${rows}</worksheet>`])),
    };
    return Buffer.from(
      zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
    );
  }

  it('gives each kind of cell as the text that it stands for', async () => {
    const cells = {
      '<c t="s"><v>0</v></c>': '华东',
      '<c><v>0.35699999999999998</v></c>': '0.357',
      '<c s="1"><v>46392.395833333336</v></c>': '2027-01-05T09:30:00',
      '<c s="2"><v>7</v></c>': '0007',
      '<c s="3"><v>7</v></c>': '7',
      '<c><v>123456789012346000</v></c>': '1.23457E+17',
      '<c t="b"><v>0</v></c>': 'FALSE',
      '<c><f>1+1</f><v>2</v></c>': '2',
      '<c t="str"><f>""</f><v></v></c>': '',
      '<c><f>1+1</f><v/></c>': NO_RESULT,
      '<c t="e"><f>NA()</f><v>#N/A</v></c>': '#N/A',
    };
    assert.deepEqual(await cellsOf(workbook([`${header}<row>${Object.keys(cells).join('')}</row>`])), [
      Object.values(cells),
    ]);
    const mac = workbook([`${header}<row><c s="1"><v>44930</v></c></row>`], '<workbookPr date1904="1"/>');
    assert.deepEqual(await cellsOf(mac), [['2027-01-05T00:00:00']]);
  });

  it('reads a cell that is merged downwards in each of its rows', async () => {
    const rows = [2, 3, 4].map(
      (row) => `<row><c><v>${row}</v></c>${row === 2 ? '<c t="s"><v>0</v></c>' : ''}</row>`,
    );
    const file = workbook([`${header}${rows.join('')}<mergeCell ref="B2:B3"/>`]);
    assert.deepEqual(await cellsOf(file), [['2', '华东'], ['3', '华东'], ['4']]);
  });

  it('takes the one sheet with the header, and does not choose between two', async () => {
    const data = `${header}<row r="900000"><c><v>1</v></c></row>`;
    assert.deepEqual((await read(workbook(['<row><c><v>5</v></c></row>', data])))?.rows, [
      { number: 900000, cells: ['1'] },
    ]);
    await refusal(workbook([data, data]), /More than one sheet.*S0, S1/);
  });

  it('refuses a zip bomb, whatever size it claims, and a damaged file', async () => {
    const bomb = workbook([' '.repeat(9 * 2 ** 20)]);
    await refusal(bomb, /too large once unpacked/);
    const sizeInDirectory = bomb.lastIndexOf('PK\x01\x02') + 24;
    bomb.writeUInt32LE(1000, sizeInDirectory);
    await refusal(bomb, /damaged/);
    await refusal(workbook([header]).subarray(0, 200), /damaged/);
    await refusal(workbook([`${header}<row><c r="XFD2"><v>1</v></c></row>`]), /more than 100 columns/);
  });
});

describe('writing a table', () => {
  it('keeps text that starts like a formula as text', async () => {
    const rows = [['=1+1'], ['+86'], ['-1'], ['@a'], ["'=b"], ["'c"]];
    const csv = await writeTable('csv', ['id'], rows);
    assert.equal(csv.toString(), "\uFEFFid\r\n'=1+1\r\n'+86\r\n'-1\r\n'@a\r\n''=b\r\n'c\r\n");
    assert.deepEqual(await cellsOf(csv), rows);
    assert.deepEqual(await cellsOf(await writeTable('xlsx', ['id'], rows)), rows);
  });
});
