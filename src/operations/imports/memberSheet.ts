/** The columns of a file of members. */
import type { Leave } from '../../domain/calendar.js';
import type { Member } from '../../domain/member.js';
import type { Caps } from '../../domain/policy.js';
import { distinct } from '../../domain/sets.js';
import type { Text } from '../../domain/text.js';
import { readDates } from '../../files/dates.js';
import {
  BadCell,
  readDecimal,
  readList,
  readLabel,
  readWholeNumber,
  readYesOrNo,
  writeList,
} from '../../files/values.js';
import { notARate, notAWeight, tooManyItems, unpairedLeave } from '../../messages/imports.js';
import { leaveEndsBeforeStart } from '../../messages/records.js';
import { endsBeforeItStarts, isAccepting, MEMBER_LIMITS, withPatch } from '../members.js';
import type { Column, Sheet } from './sheet.js';

/** A member as a row holds them: the supervisor by userid, and the leave as two lists. */
export interface MemberRow extends Member {
  supervisor: string | null;
  leaveEnds: Record<keyof Leave, string[]>;
}

function atMost<Item>(items: Item[], max: number): Item[] {
  if (items.length > max) throw new BadCell(tooManyItems(max));
  return items;
}

const labels = (field: 'regions' | 'industries' | 'languages' | 'tiers', zh: string, aliases: string[]) =>
  ({
    title: { zh, en: field },
    aliases,
    write: (member) => writeList(member[field]) || null,
    read(cell, member) {
      const items = readList(cell).map((item) => readLabel(item, MEMBER_LIMITS.labelLength, member[field]));
      return { ...member, [field]: atMost(distinct(items), MEMBER_LIMITS.labels) };
    },
  }) satisfies Column<MemberRow>;

const cap = (field: keyof Caps, title: Text, aliases: string[]): Column<MemberRow> => ({
  title,
  aliases: [...aliases, field, `caps.${field}`],
  write: (member) => member.caps[field] ?? null,
  read: (cell, member) =>
    withPatch(member, { caps: { [field]: cell === '' ? null : readWholeNumber(cell, MEMBER_LIMITS.cap) } }),
});

const accepting: Column<MemberRow> = {
  title: { zh: '接收客户', en: 'accepting' },
  aliases: ['是否接收', '是否接收客户', '接收', '接受分配', '是否接受分配'],
  write: (member) => (isAccepting(member) ? 'TRUE' : 'FALSE'),
  read: (cell, member) => (cell === '' ? member : withPatch(member, { accepting: readYesOrNo(cell) })),
};

const weight: Column<MemberRow> = {
  title: { zh: '权重', en: 'weight' },
  aliases: ['分配权重'],
  write: (member) => member.weight,
  read(cell, member) {
    const value = cell === '' ? member.weight : readDecimal(cell);
    if (!(value > 0 && value <= MEMBER_LIMITS.weight))
      throw new BadCell(notAWeight(cell, MEMBER_LIMITS.weight));
    return { ...member, weight: value };
  },
};

const closeRate: Column<MemberRow> = {
  title: { zh: '成交率', en: 'closeRate' },
  aliases: ['转化率', '成单率'],
  write: (member) => member.closeRate,
  read(cell, member) {
    const value = cell === '' ? null : readDecimal(cell);
    if (value !== null && !(value >= 0 && value <= 1)) throw new BadCell(notARate(cell));
    return { ...member, closeRate: value };
  },
};

export const pairedLeave = ({ leaveEnds }: MemberRow): Leave[] =>
  leaveEnds.from.map((from, index) => ({ from, to: leaveEnds.to[index] ?? '' }));

/** `supervisorFor` gives the member whom a cell names, or throws `BadCell`. */
export function memberSheet(timeZone: string, supervisorFor: (cell: string, member: MemberRow) => Member) {
  const leaveEnd = (end: keyof Leave, title: Text, aliases: string[], needs: string): Column<MemberRow> => ({
    title,
    aliases,
    needs,
    write: (member) => writeList(member.leaveEnds[end]) || null,
    read(cell, member) {
      const dates = atMost(readDates(cell, timeZone), MEMBER_LIMITS.leavePeriods);
      return { ...member, leaveEnds: { ...member.leaveEnds, [end]: dates } };
    },
  });
  const starts = ['休假开始日期', '休假开始时间', '请假开始', 'leave start', 'leave.from'];
  const ends = ['休假结束日期', '休假结束时间', '请假结束', 'leave end', 'leave until', 'leave.to'];
  const leaveFrom = leaveEnd('from', { zh: '休假开始', en: 'leaveFrom' }, starts, 'leaveTo');
  const leaveTo = leaveEnd('to', { zh: '休假结束', en: 'leaveTo' }, ends, 'leaveFrom');

  const supervisor: Column<MemberRow> = {
    title: { zh: '主管', en: 'supervisor' },
    aliases: ['主管账号', '上级', '直属上级'],
    write: (member) => member.supervisor,
    read(cell, member) {
      const named = cell === '' ? null : supervisorFor(cell, member);
      return { ...member, supervisor: named?.userid ?? null, supervisorId: named?.id ?? null };
    },
  };

  const sheet: Sheet<MemberRow> = {
    key: {
      title: { zh: '账号', en: 'userid' },
      aliases: ['帐号', '成员账号', '员工账号', '成员ID', 'account', 'member'],
      write: (member) => member.userid,
    },
    columns: [
      {
        title: { zh: '姓名', en: 'name' },
        aliases: ['成员姓名', '员工姓名'],
        write: (member) => member.name,
      },
      accepting,
      labels('regions', '区域', ['地区', '负责区域', 'region']),
      labels('industries', '行业', ['负责行业', '擅长行业', 'industry']),
      labels('languages', '语言', ['语种', 'language']),
      labels('tiers', '客户等级', ['等级', '级别', '客户级别', 'tier']),
      leaveFrom,
      leaveTo,
      weight,
      closeRate,
      cap('holding', { zh: '持有上限', en: 'holdingCap' }, ['客户上限', '总量上限']),
      cap('perBatch', { zh: '单批上限', en: 'perBatchCap' }, ['每批上限', '单次上限']),
      cap('daily', { zh: '每日上限', en: 'dailyCap' }, ['单日上限', '日上限']),
      supervisor,
    ],
  };

  function check(member: MemberRow) {
    const { from, to } = member.leaveEnds;
    if (from.length !== to.length)
      return { column: from.length < to.length ? leaveFrom : leaveTo, text: unpairedLeave };
    const isBackwards = pairedLeave(member).some((leave) => endsBeforeItStarts(leave, timeZone));
    return isBackwards ? { column: leaveTo, text: leaveEndsBeforeStart } : null;
  }
  return { sheet, check };
}
