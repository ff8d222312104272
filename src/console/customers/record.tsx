/** The parts of a customer's record that a hand-over brief shows too. */
import { Tag } from 'antd';
import type { Text } from '../../domain/text.js';
import type { Customer } from '../api/types.js';
import { Facts } from '../ui/Facts.js';
import { dotted, optionsOf, t } from '../words/language.js';
import { ATTRIBUTE_NAMES, WORDS } from '../words/names.js';
import { dayText } from '../words/time.js';

export const customerPath = (id: string): string => `/customers/${encodeURIComponent(id)}`;

/** By WeCom's `add_way`. */
const SOURCES: Partial<Record<number, Text>> = {
  1: { zh: '扫描二维码', en: 'QR code' },
  2: { zh: '搜索手机号', en: 'Phone search' },
  3: { zh: '名片分享', en: 'Shared card' },
  4: { zh: '群聊', en: 'Group chat' },
  5: { zh: '手机通讯录', en: 'Phone book' },
  6: { zh: '微信联系人', en: 'WeChat contact' },
  8: { zh: '安装第三方应用', en: 'Third-party app' },
  9: { zh: '搜索邮箱', en: 'Email search' },
  10: { zh: '视频号', en: 'Channels' },
  11: { zh: '日程', en: 'Calendar' },
  12: { zh: '会议', en: 'Meeting' },
  13: { zh: '微信好友的企业微信', en: 'A WeChat friend’s WeCom' },
  16: { zh: '获客链接', en: 'Acquisition link' },
  24: { zh: '微信好友申请', en: 'WeChat friend request' },
  201: { zh: '同事共享', en: 'Shared by a colleague' },
  202: { zh: '管理员分配', en: 'Assigned by an admin' },
};

const sourceText = ({ addWay, state }: Customer['source']) =>
  addWay !== null &&
  dotted(
    t(SOURCES[addWay] ?? { zh: '其他途径', en: 'Another way' }),
    state && t({ zh: `渠道“${state}”`, en: `channel “${state}”` }),
  );

export const TagList = ({ tags }: { tags: string[] }) => (
  <span className="row tags">
    {tags.map((tag, index) => (
      <Tag key={index}>{tag}</Tag>
    ))}
  </span>
);

export const CustomerFacts = ({ customer }: { customer: Customer }) => (
  <Facts
    facts={[
      [
        WORDS.owner,
        dotted(
          ...customer.relations.map(
            ({ ownerName, leftAt }) =>
              ownerName + (leftAt ? t({ zh: '（已被客户删除）', en: ' (deleted by the customer)' }) : ''),
          ),
        ) || t({ zh: '无人跟进', en: 'Nobody' }),
      ],
      [WORDS.company, customer.company],
      [{ zh: '备注名', en: 'Remark' }, customer.remark],
      [{ zh: '描述', en: 'Description' }, customer.description],
      [WORDS.tags, customer.tags.length > 0 && <TagList tags={customer.tags} />],
      ...optionsOf(ATTRIBUTE_NAMES).map(({ value }): [Text, string | null] => [
        ATTRIBUTE_NAMES[value],
        customer.effectiveAttributes[value],
      ]),
      [{ zh: '最初来源', en: 'First source' }, sourceText(customer.source)],
      [WORDS.firstAdded, customer.firstAddedAt && dayText(customer.firstAddedAt)],
      [{ zh: '个人信息已清除', en: 'Erased' }, customer.erasedAt && dayText(customer.erasedAt)],
    ]}
  />
);
