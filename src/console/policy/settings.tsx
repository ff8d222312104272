/** The policy's settings as data: the form, its errors and the list of versions all name them from here. */
import { InputNumber, Radio, Select, Switch } from 'antd';
import type { ReactElement } from 'react';
import type { Text } from '../../domain/text.js';
import { MAX_ITEMS_PER_CALL } from '../../domain/wecomRules.js';
import type { Policy } from '../api/types.js';
import { optionsOf } from '../words/language.js';
import { ATTRIBUTE_NAMES, CAP_NAMES } from '../words/names.js';
import { DurationInput, FallbackSelect, TimeZoneSelect, WindowInput } from './inputs.js';
import { RulesInput, TagGroupsInput } from './RulesInput.js';

export type Settings = Omit<Policy, 'version' | 'author' | 'authorName' | 'createdAt'>;

export const settingsOf = ({ version, author, authorName, createdAt, ...settings }: Policy): Settings =>
  settings;

type Path = { [Key in keyof Settings]: [Key] | [Key, keyof Settings[Key] & string] }[keyof Settings];

export interface Setting {
  path: Path;
  label: Text;
  control: ReactElement;
  hint?: Text;
  /** `whole` takes a line to itself. `own` also lays out its own fields. */
  layout?: 'whole' | 'own';
}

const count = <InputNumber min={0} precision={0} />;
const weight = <InputNumber min={0} max={1000} />;
const duration = <DurationInput />;
const choice = (names: Record<string, Text>) => <Radio.Group options={optionsOf(names)} />;

const STRATEGIES: Record<Policy['strategy'], Text> = {
  rules: { zh: '按规则和评分：熟悉客户的同事优先，同分轮流', en: 'Rules and scores, with ties by rotation' },
  round_robin: { zh: '轮流分配：人人均等', en: 'Rotation alone' },
  least_loaded: { zh: '闲者优先：近期会话少的同事先分', en: 'The least busy first, by recent chats' },
  grab: { zh: '抢单：先到先得，剩余按规则分配', en: 'Claiming first, then the rules' },
};

const caps = optionsOf(CAP_NAMES).map(({ value }) => ({ cap: value, ...CAP_NAMES[value] }));

export const SECTIONS: { title: Text; about?: Text; settings: Setting[] }[] = [
  {
    title: { zh: '分给谁', en: 'Who receives' },
    settings: [
      {
        path: ['strategy'],
        label: { zh: '分配方式', en: 'Strategy' },
        control: <Select options={optionsOf(STRATEGIES)} />,
        layout: 'whole',
      },
      {
        path: ['receivers'],
        label: { zh: '没有规则命中时的候选人', en: 'Candidates when no rule matches' },
        control: choice({
          department: { zh: '原负责人所在部门', en: 'The giver’s department' },
          corp: { zh: '全公司', en: 'The whole corp' },
        }),
        layout: 'whole',
      },
      {
        path: ['fallback'],
        label: { zh: '候选人都满额时', en: 'When every candidate is full' },
        control: <FallbackSelect />,
        layout: 'whole',
      },
    ],
  },
  {
    title: { zh: '分配规则', en: 'Rules' },
    about: {
      zh: '自上而下匹配，第一条命中的规则决定候选人。',
      en: 'From the top, the first rule that matches sets the candidates.',
    },
    settings: [
      { path: ['rules'], label: { zh: '分配规则', en: 'Rules' }, control: <RulesInput />, layout: 'own' },
    ],
  },
  {
    title: { zh: '每人上限', en: 'Caps for each member' },
    about: { zh: '可在成员页为个人单独设置。', en: 'A member’s own caps replace these.' },
    settings: [
      ...caps.map(({ cap, zh, en }): Setting => ({
        path: ['caps', cap],
        label: { zh: `客户${zh}`, en: `${en}, customers` },
        control: count,
      })),
      ...caps.map(({ cap, zh, en }): Setting => ({
        path: ['groupCaps', cap],
        label: { zh: `客户群${zh}`, en: `${en}, groups` },
        control: count,
      })),
    ],
  },
  {
    title: { zh: '评分权重', en: 'Scores' },
    about: {
      zh: '评分只决定先后，不排除任何人。积累三到六个月的数据之前，后五项建议保持为 0。',
      en: 'A score ranks and never excludes. Leave the last five at 0 until you have three to six months of data.',
    },
    settings: [
      {
        path: ['weights', 'knowsCustomer'],
        label: { zh: '已在跟进该客户', en: 'Follows the customer' },
        control: weight,
      },
      {
        path: ['weights', 'sameCompany'],
        label: { zh: '有同公司的客户', en: 'Has the same company' },
        control: weight,
      },
      ...optionsOf(ATTRIBUTE_NAMES).map(({ value, label }): Setting => ({
        path: ['weights', value],
        label: { zh: `${label}对口`, en: `${label} matches` },
        control: weight,
      })),
      { path: ['weights', 'closeRate'], label: { zh: '成交率', en: 'Close rate' }, control: weight },
    ],
  },
  {
    title: { zh: '离职继承', en: 'Departures' },
    settings: [
      {
        path: ['departures', 'mode'],
        label: { zh: '有人离职时', en: 'When someone leaves' },
        control: choice({
          approve: { zh: '审批后分配', en: 'Wait for approval' },
          automatic: { zh: '自动分配', en: 'Assign automatically' },
        }),
        layout: 'whole',
      },
      {
        path: ['departures', 'hold'],
        label: { zh: '离职继承可撤回期', en: 'Hold before sending' },
        control: duration,
      },
      {
        path: ['departures', 'burstPerHour'],
        label: { zh: '每小时自动处理人数', en: 'Leavers an hour' },
        hint: { zh: '超出的须审批', en: 'More need approval' },
        control: count,
      },
    ],
  },
  {
    title: { zh: '在职转接', en: 'In-service transfers' },
    settings: [
      { path: ['timing', 'undo'], label: { zh: '在职转接可撤回期', en: 'Undo window' }, control: duration },
      {
        path: ['inService', 'answerWithin'],
        label: { zh: '审批和同意的时限', en: 'Time to answer' },
        control: duration,
      },
      {
        path: ['inService', 'memberNeedsApproval'],
        label: { zh: '销售发起须经审批', en: 'Salespeople need approval' },
        control: <Switch />,
      },
    ],
  },
  {
    title: { zh: '抢单与公海', en: 'Claiming and the pool' },
    settings: [
      { path: ['timing', 'claim'], label: { zh: '抢单时长', en: 'Time to claim' }, control: duration },
      {
        path: ['grab', 'maxBatch'],
        label: { zh: '可抢单的最大批次', en: 'Largest batch to claim from' },
        control: count,
      },
      {
        path: ['grab', 'perMember'],
        label: { zh: '每人每批可抢', en: 'Claims per member and batch' },
        control: count,
      },
      {
        path: ['pool', 'dailyClaims'],
        label: { zh: '每人每日可领取', en: 'Pool claims a day' },
        control: count,
      },
      {
        path: ['pool', 'reviewAfter'],
        label: { zh: '多久无人领取就提醒', en: 'Review if unclaimed for' },
        control: duration,
      },
    ],
  },
  {
    title: { zh: '发起节奏', en: 'Pacing' },
    about: {
      zh: '分次发起，避免打扰客户或触发企业微信的风控。',
      en: 'Sending in shards spares customers, and stays within WeCom’s limits.',
    },
    settings: [
      {
        path: ['pacing', 'window'],
        label: { zh: '发起时段', en: 'Hours for sending' },
        control: <WindowInput />,
        layout: 'whole',
      },
      {
        path: ['pacing', 'shardSize'],
        label: { zh: '每次发起的客户数', en: 'Customers in a shard' },
        control: <InputNumber min={1} max={MAX_ITEMS_PER_CALL} precision={0} />,
      },
      {
        path: ['pacing', 'perReceiver'],
        label: { zh: '同一接替人的间隔', en: 'Gap for one receiver' },
        control: duration,
      },
      {
        path: ['pacing', 'perGiver'],
        label: { zh: '同一原负责人的间隔', en: 'Gap for one giver' },
        control: duration,
      },
    ],
  },
  {
    title: { zh: '标签与客户属性', en: 'Tags and attributes' },
    about: {
      zh: '让企业微信的标签组充当客户的地区、行业、语言或等级。',
      en: 'Let a WeCom tag group give a customer’s region, industry, language or tier.',
    },
    settings: [
      {
        path: ['tagGroups'],
        label: { zh: '标签与客户属性', en: 'Tags and attributes' },
        control: <TagGroupsInput />,
        layout: 'own',
      },
    ],
  },
  {
    title: { zh: '高级', en: 'Advanced' },
    settings: [
      {
        path: ['timing', 'poll'],
        label: { zh: '查询企业微信的间隔', en: 'Ask WeCom every' },
        control: duration,
      },
      {
        path: ['timing', 'confirmation'],
        label: { zh: '等待接替结果的时限', en: 'Time for a confirmation' },
        control: duration,
      },
      {
        path: ['maxAttempts'],
        label: { zh: '最多尝试次数', en: 'Attempts' },
        control: <InputNumber min={1} max={20} precision={0} />,
      },
      {
        path: ['pacing', 'childrenPerSecond'],
        label: { zh: '每秒启动的流程数', en: 'Workflows started a second' },
        control: <InputNumber min={1} precision={0} />,
      },
      {
        path: ['timeZone'],
        label: { zh: '时区', en: 'Time zone' },
        control: <TimeZoneSelect />,
        layout: 'whole',
      },
    ],
  },
];

export const SETTINGS = SECTIONS.flatMap(({ settings }) => settings);

const valueAt = (settings: Settings, [key, inner]: Path): unknown =>
  inner ? (settings[key] as Record<string, unknown>)[inner] : settings[key];

export const changedSettings = (before: Settings, after: Settings): Setting[] =>
  SETTINGS.filter(
    ({ path }) => JSON.stringify(valueAt(before, path)) !== JSON.stringify(valueAt(after, path)),
  );
