import type { Random } from '../random.js';

const spelled = (list: string) =>
  list.split(' ').map((entry) => ({ hanzi: entry.slice(0, 1), pinyin: entry.slice(1) }));

const SURNAMES = spelled(
  '王Wang 李Li 张Zhang 刘Liu 陈Chen 杨Yang 黄Huang 赵Zhao 吴Wu 周Zhou 徐Xu 孙Sun 马Ma 朱Zhu 胡Hu 郭Guo ' +
    '何He 林Lin 高Gao 罗Luo 郑Zheng 梁Liang 谢Xie 宋Song 唐Tang 韩Han 冯Feng 邓Deng 曹Cao 彭Peng 沈Shen 苏Su',
);
const GIVEN_NAMES = [
  [
    '志Zhi 建Jian 俊Jun 浩Hao 文Wen 家Jia 明Ming 振Zhen 子Zi 海Hai',
    '伟Wei 强Qiang 杰Jie 磊Lei 涛Tao 辉Hui 宇Yu 峰Feng 鹏Peng 斌Bin 凯Kai 航Hang',
  ],
  [
    '晓Xiao 雅Ya 思Si 佳Jia 雨Yu 美Mei 梦Meng 慧Hui 诗Shi 若Ruo',
    '婷Ting 静Jing 敏Min 琳Lin 怡Yi 丽Li 娜Na 雯Wen 颖Ying 萱Xuan 洁Jie 琪Qi',
  ],
].map(([middle = '', last = ''], index) => ({
  gender: index + 1,
  middle: spelled(middle),
  last: spelled(last),
}));

const CITIES = '上海 杭州 南京 苏州 北京 天津 青岛 广州 深圳 厦门 成都 重庆 武汉 长沙'.split(' ');
const BRAND_CHARACTERS = '澄岚屿禾璟沐栎桐骐珩晟芮霁笙';
const TRADES = '科技 贸易 精密机械 医疗器械 教育咨询 供应链 食品 建材 文化传媒 新能源'.split(' ');
const GROUP_PURPOSES = '项目对接群 售后服务群 采购沟通群 VIP服务群 交付协调群'.split(' ');

export function personName(random: Random): { name: string; pinyin: string; gender: number } {
  const { gender, middle, last } = random.pick(GIVEN_NAMES);
  const parts = [
    random.pick(SURNAMES),
    ...(random.chance(0.7) ? [random.pick(middle)] : []),
    random.pick(last),
  ];
  return {
    name: parts.map((part) => part.hanzi).join(''),
    pinyin: parts.map((part) => part.pinyin).join(''),
    gender,
  };
}

export const firmName = (random: Random): string =>
  random.pick(CITIES) + random.pick(BRAND_CHARACTERS) + random.pick(BRAND_CHARACTERS) + random.pick(TRADES);

export const groupName = (random: Random): string => firmName(random) + random.pick(GROUP_PURPOSES);
