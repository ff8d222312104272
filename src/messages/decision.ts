/** The one-sentence reasons of the decision module. */
import type { Basis, Factor, FallbackCause, Field, HardObstacle, Obstacle } from '../domain/decision.js';
import type { Explanation } from '../domain/explanation.js';
import type { Attribute, Caps } from '../domain/policy.js';
import type { Text } from '../domain/text.js';
import type { HoldingKind } from '../domain/transfer.js';

type BasisBy<By> = Extract<Basis, { by: By }>;
type Outside = Extract<Explanation, { outcome: 'outside_field' }>;

interface Wording {
  kind: HoldingKind;
  departmentName: (id: number) => string | null;
}

const SUBJECT: Record<HoldingKind, Text> = {
  customer: { zh: '该客户', en: 'this customer' },
  group: { zh: '该群', en: 'this group' },
};

const ATTRIBUTE: Record<Attribute, Text> = {
  region: { zh: '地区', en: 'region' },
  industry: { zh: '行业', en: 'industry' },
  language: { zh: '语言', en: 'language' },
  tier: { zh: '客户等级', en: 'tier' },
};

const CAP: Record<keyof Caps, Text> = {
  holding: { zh: '在手数量', en: 'holding' },
  perBatch: { zh: '本批次接收', en: 'per-batch' },
  daily: { zh: '当天新增', en: 'daily' },
};

const ENGLISH_LIST = new Intl.ListFormat('en-GB');

const list = (items: Text[]): Text => ({
  zh: items.map(({ zh }) => zh).join('、'),
  en: ENGLISH_LIST.format(items.map(({ en }) => en)),
});

const sentence = ({ zh, en }: Text): Text => ({
  zh: `${zh}。`,
  en: `${en.charAt(0).toUpperCase()}${en.slice(1)}.`,
});

function factorName(factor: Factor, kind: HoldingKind): Text {
  switch (factor) {
    case 'knowsCustomer':
      return kind === 'group'
        ? { zh: '已在群内', en: 'being in the group' }
        : { zh: '已添加该客户', en: 'already following the customer' };
    case 'sameCompany':
      return kind === 'group'
        ? { zh: '负责群内客户', en: 'serving its customers' }
        : { zh: '负责同公司的其他联系人', en: 'serving other contacts of the same company' };
    case 'closeRate':
      return { zh: '成交率', en: 'close rate' };
    default:
      return { zh: `${ATTRIBUTE[factor].zh}匹配`, en: `${ATTRIBUTE[factor].en} match` };
  }
}

const factorNames = (factors: Factor[], kind: HoldingKind): Text =>
  list(factors.map((factor) => factorName(factor, kind)));

function within(field: Field, { departmentName }: Wording): Text {
  if (field.by === 'rule') return { zh: `规则「${field.rule}」范围内`, en: `under the rule “${field.rule}”` };
  if (field.by === 'corp') return { zh: '全公司范围内', en: 'in the company' };
  const name = departmentName(field.department);
  return name
    ? { zh: `「${name}」范围内`, en: `in ${name}` }
    : { zh: '当时的部门范围内', en: 'in the department of that time' };
}

function obstacleClause(obstacle: Obstacle, kind: HoldingKind): Text {
  if (obstacle.code === 'cap') {
    const cap = CAP[obstacle.cap];
    const figures = `${obstacle.used}/${obstacle.limit}`;
    return {
      zh: `该成员${kind === 'group' ? '的群聊' : ''}${cap.zh}已达上限（${figures}）`,
      en: `this member had reached their ${cap.en} cap on ${kind}s (${figures})`,
    };
  }
  const subject = SUBJECT[kind];
  const clauses: Record<HardObstacle, Text> = {
    inactive: { zh: '该成员已离职或账号不可用', en: 'this member had left or their account was not active' },
    cannot_serve: { zh: '该成员没有客户联系权限', en: 'this member had no permission to serve customers' },
    not_accepting: { zh: '该成员已设为不接收分配', en: 'this member was set not to accept assignments' },
    suspended: {
      zh: '该成员因企业微信账号或客户名额的问题被暂停分配',
      en: 'this member was suspended from receiving because of a problem with their WeCom account or its quota',
    },
    on_leave: {
      zh: '该成员在分配时或预计接替时正在休假',
      en: 'this member was on leave at the time, or would be at the expected takeover',
    },
    is_giver: {
      zh: `该成员是${subject.zh}的原负责人`,
      en: `this member was the one handing ${subject.en} over`,
    },
    already_failed: {
      zh: `${subject.zh}此前转给该成员未能成功`,
      en: `an earlier transfer of ${subject.en} to this member had failed`,
    },
  };
  return clauses[obstacle.code];
}

export const obstacleText = (obstacle: Obstacle, kind: HoldingKind): Text =>
  sentence(obstacleClause(obstacle, kind));

function causeClause({ cause, field }: { cause: FallbackCause; field: Field }, wording: Wording): Text {
  const place = within(field, wording);
  return cause === 'no_candidate'
    ? { zh: `${place.zh}没有可接收的成员`, en: `nobody ${place.en} was eligible` }
    : { zh: `${place.zh}的候选人均已达上限`, en: `every candidate ${place.en} had reached a cap` };
}

function excessClause(exceeds: (keyof Caps)[]): Text {
  if (exceeds.length === 0) return { zh: '', en: '' };
  const caps = list(exceeds.map((cap) => CAP[cap]));
  return {
    zh: `，超出其${caps.zh}上限`,
    en: `, beyond their ${caps.en} cap${exceeds.length > 1 ? 's' : ''}`,
  };
}

function rankingClause(basis: BasisBy<'ranking'>, who: Text, wording: Wording): Text {
  const place = within(basis.field, wording);
  const merit = {
    score: { zh: '得分最高', en: 'who scored highest' },
    load: { zh: '近期负载最轻', en: 'who had the lightest recent load' },
    rotation: { zh: '这次正好轮到', en: 'whose turn it was' },
  }[basis.decidedBy];
  const factors = factorNames(basis.factors, wording.kind);
  const points =
    basis.factors.length > 0
      ? { zh: `（加分项：${factors.zh}）`, en: ` (points for ${factors.en})` }
      : { zh: '', en: '' };
  const rivals =
    basis.factors.length > 0 && basis.decidedBy !== 'score'
      ? { zh: '得分并列最高的同事', en: 'the top-scoring candidates' }
      : { zh: '尚有名额的同事', en: 'the available candidates' };
  return {
    zh: `分配给${who.zh}：在${place.zh}${rivals.zh}中，${merit.zh}${points.zh}`,
    en: `assigned to ${who.en}, ${merit.en} among ${rivals.en} ${place.en}${points.en}`,
  };
}

function fallbackClause(basis: BasisBy<'round_robin' | 'supervisor'>, who: Text, wording: Wording): Text {
  const cause = causeClause(basis, wording);
  const excess = excessClause(basis.exceeds);
  const step =
    basis.by === 'supervisor'
      ? { zh: `由${who.zh}作为主管兜底接收`, en: `went to ${who.en} as the supervisor` }
      : { zh: `按兜底规则轮流分配给${who.zh}`, en: `went to ${who.en} by round-robin fallback` };
  return {
    zh: `${cause.zh}，${step.zh}${excess.zh}`,
    en: `${cause.en}, so ${SUBJECT[wording.kind].en} ${step.en}${excess.en}`,
  };
}

function poolClause(basis: BasisBy<'pool'>, wording: Wording): Text {
  const cause = causeClause(basis, wording);
  const subject = SUBJECT[wording.kind];
  const claim =
    basis.cause === 'no_candidate'
      ? { zh: '由其他成员领取', en: 'a colleague claim it' }
      : { zh: '调高上限后领取', en: 'raise a cap and claim it' };
  return {
    zh: `${cause.zh}，${subject.zh}已进入公海，请主管指派接替人，或${claim.zh}`,
    en: `${cause.en}, so ${subject.en} went to the pool; have a manager assign a receiver, or ${claim.en}`,
  };
}

function reasonClause(basis: Basis, who: Text, wording: Wording): Text {
  const subject = SUBJECT[wording.kind];
  switch (basis.by) {
    case 'ranking':
      return rankingClause(basis, who, wording);
    case 'round_robin':
    case 'supervisor':
      return fallbackClause(basis, who, wording);
    case 'pool':
      return poolClause(basis, wording);
    case 'offer': {
      const place = within(basis.field, wording);
      return {
        zh: `${subject.zh}已开放给${place.zh}的成员抢单，到期无人领取则按规则自动分配`,
        en: `eligible members ${place.en} may claim ${subject.en} until the deadline, when the rules decide`,
      };
    }
    case 'named':
    case 'claimed': {
      const excess = excessClause(basis.exceeds);
      return basis.by === 'named'
        ? { zh: `人工指定由${who.zh}接收${excess.zh}`, en: `assigned by hand to ${who.en}${excess.en}` }
        : { zh: `由${who.zh}领取${excess.zh}`, en: `claimed by ${who.en}${excess.en}` };
    }
    case 'blocked': {
      const obstacle = obstacleClause(basis.obstacle, wording.kind);
      return {
        zh: `无法转给指定的接替人：${obstacle.zh}`,
        en: `the chosen receiver could not take over: ${obstacle.en}`,
      };
    }
    case 'sent_to_pool':
      return {
        zh: `${subject.zh}已被人工放入公海，可由成员领取或由主管指派`,
        en: `${subject.en} was put in the pool by hand, for a member to claim or a manager to assign`,
      };
  }
}

/** Why a subject went where it did. `receiver` is the display name. */
export function reasonText(
  basis: Basis,
  { receiver, ...wording }: Wording & { receiver: string | null },
): Text {
  return sentence(reasonClause(basis, { zh: receiver ?? '该成员', en: receiver ?? 'this member' }, wording));
}

function outsideClause({ field, mismatch }: Outside, wording: Wording): Text {
  const place = within(field, wording);
  const subject = SUBJECT[wording.kind];
  const why = mismatch
    ? {
        zh: `而该成员与其${ATTRIBUTE[mismatch].zh}不匹配`,
        en: `and this member did not cover the ${ATTRIBUTE[mismatch].en} that it requires`,
      }
    : { zh: '而该成员不在其中', en: 'and this member was not one of them' };
  return {
    zh: `${subject.zh}在${place.zh}分配，${why.zh}`,
    en: `${subject.en} was meant for members ${place.en}, ${why.en}`,
  };
}

function missClause(explanation: Exclude<Explanation, { outcome: 'received' }>, wording: Wording): Text {
  const { zh, en } = SUBJECT[wording.kind];
  switch (explanation.outcome) {
    case 'absent':
      return {
        zh: '分配时该成员尚未加入或已经离职',
        en: 'this member had not yet joined, or had already left',
      };
    case 'by_hand':
      return {
        named: { zh: `${zh}由人工指定了其他接替人`, en: `somebody else was chosen by hand for ${en}` },
        claimed: { zh: `${zh}已被其他成员领取`, en: `another member claimed ${en}` },
        sent_to_pool: { zh: `${zh}被人工放入了公海`, en: `${en} was put in the pool by hand` },
      }[explanation.how];
    case 'obstacle':
      return obstacleClause(explanation.obstacle, wording.kind);
    case 'outside_field':
      return outsideClause(explanation, wording);
    case 'may_claim':
      return {
        zh: `${zh}采用抢单方式分配，该成员有资格在截止前领取`,
        en: `${en} was put up for claiming, and this member was eligible to claim before the deadline`,
      };
    case 'outscored': {
      const factors = factorNames(explanation.factors, wording.kind);
      return {
        zh: `该成员符合条件，但另一位同事得分更高（${factors.zh}）`,
        en: `this member was eligible, but a colleague scored higher for ${factors.en}`,
      };
    }
    case 'busier':
      return {
        zh: '该成员符合条件，但按近期活跃会话数与本批次已分配数计，另一位同事负载更轻',
        en: 'this member was eligible, but a colleague had a lighter load of recent chats and assignments',
      };
    case 'not_their_turn':
      return {
        zh: '该成员符合条件，但按顺序这次轮到了其他同事',
        en: 'this member was eligible, but it was a colleague’s turn in the rotation',
      };
    case 'not_their_fallback_turn': {
      const cap = obstacleClause(explanation.obstacle, wording.kind);
      return {
        zh: `${cap.zh}，兜底轮流分配时也未轮到`,
        en: `${cap.en}, and it was not their turn in the round-robin fallback`,
      };
    }
  }
}

/** Why one member did or did not get a subject. It never names a colleague or gives their figures. */
export function explanationText(explanation: Explanation, wording: Wording): Text {
  return explanation.outcome === 'received'
    ? reasonText(explanation.basis, { ...wording, receiver: null })
    : sentence(missClause(explanation, wording));
}
