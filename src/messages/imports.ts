import type { RefusalDetail } from '../domain/refusal.js';
import type { Text } from '../domain/text.js';

const SHOWN_LENGTH = 60;

/** A cell may be long, or hold characters that a terminal would obey. */
export const shown = (cell: string): string =>
  (cell.length > SHOWN_LENGTH ? `${cell.slice(0, SHOWN_LENGTH)}…` : cell).replace(/\p{Cc}/gu, ' ');

const count = (value: number) => value.toLocaleString('en');

const aboutCell =
  (zh: string, en: string) =>
  (cell: string): Text => ({ zh: `“${shown(cell)}”${zh}`, en: `"${shown(cell)}" ${en}` });

export const fileTooLarge = (maxBytes: number): Text => ({
  zh: `文件超过 ${maxBytes / 2 ** 20} MB，请拆分后再导入。`,
  en: `The file is larger than ${maxBytes / 2 ** 20} MB. Split it.`,
});

export const tooManyRows = (max: number): Text => ({
  zh: `文件超过 ${count(max)} 行，请拆分后再导入。`,
  en: `The file has more than ${count(max)} rows. Split it.`,
});

export const tooManyColumns = (max: number): Text => ({
  zh: `工作表超过 ${max} 列，请删除多余的列。`,
  en: `A sheet has more than ${max} columns. Remove those that are not needed.`,
});

export const lineTooLong = (max: number): Text => ({
  zh: `文件中有一行超过 ${count(max)} 个字符，不像是表格。`,
  en: `The file has a line of more than ${count(max)} characters, and cannot be a table.`,
});

export const unpacksTooLarge: Text = {
  zh: '工作簿解压后过大，请拆分，或另存为 CSV。',
  en: 'The workbook is too large once unpacked. Split it, or save it as CSV.',
};

export const notText: Text = {
  zh: '文件不是 XLSX，也不是 UTF-8、GBK 或 UTF-16 编码的文本。请另存为“CSV UTF-8”或 XLSX。',
  en: 'The file is neither XLSX nor text in UTF-8, GBK or UTF-16. Save it as "CSV UTF-8" or XLSX.',
};

export const oldOrLockedWorkbook: Text = {
  zh: '这是旧版 XLS 文件或带密码的工作簿。请另存为不带密码的 XLSX。',
  en: 'This is an old XLS file, or a workbook with a password. Save it as XLSX without a password.',
};

export const damagedWorkbook: Text = {
  zh: '文件已损坏，或不是 XLSX 工作簿。请用 Excel 或 WPS 另存为 XLSX。',
  en: 'The file is damaged, or is not an XLSX workbook. Save it again as XLSX.',
};

export const severalSheets = (names: string[]): Text => ({
  zh: `有多个工作表可以导入（${shown(names.join('、'))}），请只保留一个。`,
  en: `More than one sheet could be imported (${shown(names.join(', '))}). Keep only one.`,
});

export const unpairedQuote = (row: number): Text => ({
  zh: `第 ${row} 行的引号没有闭合，或闭合后还有多余的文字。`,
  en: `A quotation mark in row ${row} is never closed, or text follows the closing one.`,
});

export const noHeader = (key: Text): Text => ({
  zh: `没有找到表头：文件开头应有一行列名，其中一列为“${key.zh}”或“${key.en}”。`,
  en: `No header was found: a row near the top must name the columns, one of them "${key.en}" or "${key.zh}".`,
});

export const unknownColumn = (titles: Text[]): Text => ({
  zh: `没有这一列。可用的列：${titles.map((title) => title.zh).join('、')}。`,
  en: `There is no such column. The columns are ${titles.map((title) => title.en).join(', ')}.`,
});

export const doubledColumn = (other: string): Text => ({
  zh: `与“${shown(other)}”是同一列，请只保留一列。`,
  en: `This is the same column as "${shown(other)}". Keep only one.`,
});

export const needsColumn = (other: Text): Text => ({
  zh: `还需要“${other.zh}”列。`,
  en: `The column "${other.en}" must be there too.`,
});

export const valueWithoutColumn = aboutCell(
  '上方没有列名。如果是某个值中含有分隔符，请给该值加上引号。',
  'has no column name above it. If a value holds the delimiter, put that value in quotes.',
);

export const missingId: Text = { zh: '不能为空。', en: 'This cell must not be empty.' };

export const doubledRow = (firstRow: number): Text => ({
  zh: `与第 ${firstRow} 行重复，请合并为一行。`,
  en: `Row ${firstRow} is about the same one. Merge the two rows.`,
});

export const lostZeros = (cell: string, userid: string): Text => ({
  zh: `没有账号为“${cell}”的成员。如果指的是“${userid}”，请把该列设为文本格式，并补回开头的 0。`,
  en: `There is no member with the userid "${cell}". If "${userid}" is meant, format the column as text and restore the zeros.`,
});

export const formulaWithoutResult: Text = {
  zh: '公式没有保存计算结果。请用 Excel 或 WPS 打开后重新保存。',
  en: 'This formula has no saved result. Open the file in a spreadsheet and save it again.',
};

export const brokenText: Text = {
  zh: '含有乱码或 NUL 字符。',
  en: 'This cell holds a NUL, or characters that a wrong encoding has broken.',
};

export const spreadsheetError = aboutCell('是表格软件的错误值。', "is a spreadsheet's error value.");

export const lostDigits = aboutCell(
  '已被表格软件转成数字，丢失了位数。请把该列设为文本格式后重新填写。',
  'was made a number by a spreadsheet and has lost digits. Format the column as text and enter it again.',
);

export const notYesOrNo = aboutCell('无法识别，请填“是”或“否”。', 'is neither yes nor no.');

export const notANumber = aboutCell('不是数字。', 'is not a number.');

export const ambiguousNumber = aboutCell(
  '有两种读法，请去掉千位分隔符，如 1500 或 1.5。',
  'can be read in two ways. Write it without a separator of thousands, as in 1500 or 1.5.',
);

export const notAWholeNumber = (cell: string, max: number): Text =>
  aboutCell(`应为 0 到 ${count(max)} 的整数。`, `is not a whole number from 0 to ${count(max)}.`)(cell);

export const notAWeight = (cell: string, max: number): Text =>
  aboutCell(`应大于 0 且不超过 ${max}。`, `is not above 0 and at most ${max}.`)(cell);

export const notARate = aboutCell(
  '应在 0 到 1 之间，如 0.35 或 35%。',
  'is not between 0 and 1, as 0.35 or 35% would be.',
);

export const notADate = aboutCell(
  '不是有效的日期，请写成 2027-01-05 的形式。',
  'is not a date. Write it as in 2027-01-05.',
);

export const ambiguousDate = aboutCell(
  '分不清月和日，请把年份写在前面，如 2027-01-05。',
  'does not say which is the day and which the month. Put the year first, as in 2027-01-05.',
);

export const textTooLong = (max: number): Text => ({
  zh: `不能超过 ${max} 个字符。`,
  en: `This is longer than ${max} characters.`,
});

export const tooManyItems = (max: number): Text => ({
  zh: `最多 ${max} 项。`,
  en: `This holds more than ${max} items.`,
});

export const unpairedLeave: Text = {
  zh: '休假的开始和结束须一一对应。',
  en: 'Each start of a leave needs one end.',
};

export const atCell = ({ row = 0, column = '', text }: RefusalDetail): Text => ({
  zh: `第 ${row} 行“${column}”列：${text.zh}`,
  en: `Row ${row}, column "${column}": ${text.en}`,
});

export const nothingImported = (first: RefusalDetail): Text => ({
  zh: `文件有误，没有导入任何内容。${atCell(first).zh}`,
  en: `Nothing was imported. ${atCell(first).en}`,
});

export const imported = ({
  rows,
  changed,
  dryRun,
}: {
  rows: number;
  changed: number;
  dryRun: boolean;
}): Text => ({
  zh: `${dryRun ? '试运行，未保存' : '已导入'}：共 ${count(rows)} 行，其中 ${count(changed)} 行有变化。`,
  en: `${dryRun ? 'Dry run, nothing saved' : 'Imported'}: ${count(changed)} of ${count(rows)} rows changed.`,
});

export const exportInParts = (parts: number, size: number): Text => ({
  zh: `客户超过 ${count(size)} 个，请分次导出：part 依次取 1 到 ${parts}。`,
  en: `There are more than ${count(size)} customers. Export them in parts, with part from 1 to ${parts}.`,
});
